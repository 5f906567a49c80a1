-- When a service last verified each ended gaming day, so that any host can go on from there.
-- It is a schedule and proves nothing: what a check finds is recorded in the log.
CREATE TABLE day_reading_times (
    day date PRIMARY KEY,
    last_read timestamptz NOT NULL DEFAULT '-infinity',
    -- A service is reading the day. Others pass it over until then.
    claimed_until timestamptz NOT NULL DEFAULT '-infinity',
    -- The latest result, unless it was clean.
    failure json
);
CREATE INDEX day_reading_times_oldest ON day_reading_times (last_read, day);
CREATE INDEX day_reading_times_failed ON day_reading_times (day) WHERE failure IS NOT NULL;

CREATE VIEW day_readings AS SELECT day, last_read, failure FROM day_reading_times;
