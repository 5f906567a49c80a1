-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: cause
text
-- column: coup
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: reason
text COLLATE "C"
-- column: table_name
text COLLATE "C"
-- constraint: void_rows_pkey
PRIMARY KEY (event)
-- index: void_rows_gaming_day_idx
CREATE INDEX void_rows_gaming_day_idx ON void_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: cause
NOT NULL
-- not-null rule: coup
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: table_name
NOT NULL
-- table: void_rows
LOGGED
