-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: key_id
integer
-- constraint: lost_shoe_keys_pkey
PRIMARY KEY (key_id)
-- default: "time"
clock_timestamp()
-- not-null rule: "time"
NOT NULL
-- not-null rule: key_id
NOT NULL
-- table: lost_shoe_keys
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON lost_shoe_keys FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
