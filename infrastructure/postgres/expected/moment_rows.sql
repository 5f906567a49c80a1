-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: code
text
-- column: coup
text COLLATE "C"
-- column: customer
text COLLATE "C"
-- column: dealer
text
-- column: event
bigint
-- column: gaming_day
date
-- column: moment
text
-- column: stream
text COLLATE "C"
-- column: supervisor
text
-- column: version
bigint
-- constraint: moment_rows_pkey
PRIMARY KEY (event)
-- index: moment_rows_coup_idx
CREATE INDEX moment_rows_coup_idx ON moment_rows USING btree (coup)
-- index: moment_rows_customer_idx
CREATE INDEX moment_rows_customer_idx ON moment_rows USING btree (customer) WHERE customer IS NOT NULL
-- index: moment_rows_gaming_day_idx
CREATE INDEX moment_rows_gaming_day_idx ON moment_rows USING btree (gaming_day)
-- index: moment_rows_time_idx
CREATE INDEX moment_rows_time_idx ON moment_rows USING btree ("time")
-- not-null rule: "time"
NOT NULL
-- not-null rule: coup
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: moment
NOT NULL
-- not-null rule: stream
NOT NULL
-- not-null rule: version
NOT NULL
-- table: moment_rows
LOGGED
