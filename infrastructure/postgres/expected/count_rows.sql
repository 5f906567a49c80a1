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
-- index: count_rows_counted_day_idx
CREATE INDEX count_rows_counted_day_idx ON count_rows USING btree (counted_day)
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
