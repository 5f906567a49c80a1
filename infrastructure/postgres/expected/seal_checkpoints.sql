-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: epoch
integer
-- column: event
bigint
-- column: note
text
-- column: size
bigint
-- constraint: seal_checkpoints_pkey
PRIMARY KEY (epoch, size)
-- default: "time"
clock_timestamp()
-- not-null rule: "time"
NOT NULL
-- not-null rule: epoch
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: note
NOT NULL
-- not-null rule: size
NOT NULL
-- table: seal_checkpoints
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON seal_checkpoints FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
