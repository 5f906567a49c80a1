-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: commitment
text
-- column: decks
integer
-- column: event
bigint
-- column: gaming_day
date
-- column: reuses
text
-- column: serial
text
-- column: shoe
integer
-- column: shuffled_by
text
-- column: table_name
text COLLATE "C"
-- column: version
bigint
-- constraint: shoe_start_rows_pkey
PRIMARY KEY (event)
-- index: shoe_start_rows_table_name_shoe_idx
CREATE INDEX shoe_start_rows_table_name_shoe_idx ON shoe_start_rows USING btree (table_name, shoe)
-- not-null rule: "time"
NOT NULL
-- not-null rule: decks
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: shoe
NOT NULL
-- not-null rule: table_name
NOT NULL
-- not-null rule: version
NOT NULL
-- table: shoe_start_rows
LOGGED
