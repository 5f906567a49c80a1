-- Written by write_expected.py from the migrations. Never run.
-- column: beats
bigint
-- not-null rule: beats
NOT NULL
-- table: heartbeat
LOGGED
