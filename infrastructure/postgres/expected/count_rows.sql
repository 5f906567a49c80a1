-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: agrees_with
text
-- column: closer
bigint
-- column: counted_day
date
-- column: drop
bigint
-- column: event
bigint
-- column: gaming_day
date
-- column: table_name
text COLLATE "C"
-- constraint: count_rows_pkey
PRIMARY KEY (event)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: closer
NOT NULL
-- not-null rule: counted_day
NOT NULL
-- not-null rule: drop
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: table_name
NOT NULL
-- table: count_rows
LOGGED
