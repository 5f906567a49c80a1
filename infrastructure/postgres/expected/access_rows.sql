-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: activity
text
-- column: actor
text
-- column: event
bigint
-- column: gaming_day
date
-- column: login
text
-- column: subject
text
-- constraint: access_rows_pkey
PRIMARY KEY (event)
-- index: access_rows_gaming_day_idx
CREATE INDEX access_rows_gaming_day_idx ON access_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: activity
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: subject
NOT NULL
-- table: access_rows
LOGGED
