-- Written by write_expected.py from the migrations. Never run.
-- column: claimed_until
timestamp with time zone
-- column: day
date
-- column: failure
json
-- column: last_read
timestamp with time zone
-- constraint: day_reading_times_pkey
PRIMARY KEY (day)
-- default: claimed_until
'-infinity'::timestamp with time zone
-- default: last_read
'-infinity'::timestamp with time zone
-- index: day_reading_times_failed
CREATE INDEX day_reading_times_failed ON day_reading_times USING btree (day) WHERE failure IS NOT NULL
-- index: day_reading_times_oldest
CREATE INDEX day_reading_times_oldest ON day_reading_times USING btree (last_read, day)
-- not-null rule: claimed_until
NOT NULL
-- not-null rule: day
NOT NULL
-- not-null rule: last_read
NOT NULL
-- table: day_reading_times
LOGGED
