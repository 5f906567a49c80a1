-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: cause
text
-- column: event
bigint
-- column: seed
text
-- column: shoe
integer
-- column: table_name
text COLLATE "C"
-- column: version
bigint
-- constraint: shoe_end_rows_pkey
PRIMARY KEY (event)
-- index: shoe_end_rows_table_name_shoe_idx
CREATE INDEX shoe_end_rows_table_name_shoe_idx ON shoe_end_rows USING btree (table_name, shoe)
-- not-null rule: "time"
NOT NULL
-- not-null rule: cause
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: shoe
NOT NULL
-- not-null rule: table_name
NOT NULL
-- not-null rule: version
NOT NULL
-- table: shoe_end_rows
LOGGED
