-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: closing
bigint
-- column: ended_by
text
-- column: event
bigint
-- column: gaming_day
date
-- column: table_name
text COLLATE "C"
-- column: tenure
integer
-- constraint: tenure_end_rows_pkey
PRIMARY KEY (event)
-- index: tenure_end_rows_table_name_tenure_idx
CREATE INDEX tenure_end_rows_table_name_tenure_idx ON tenure_end_rows USING btree (table_name, tenure)
-- not-null rule: "time"
NOT NULL
-- not-null rule: closing
NOT NULL
-- not-null rule: ended_by
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: table_name
NOT NULL
-- not-null rule: tenure
NOT NULL
-- table: tenure_end_rows
LOGGED
