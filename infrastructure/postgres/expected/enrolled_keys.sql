-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: fingerprint
bytea
-- column: key_id
integer
-- column: purpose
text
-- column: venue_id
text
-- constraint: enrolled_keys_pkey
PRIMARY KEY (venue_id, purpose, key_id)
-- default: "time"
clock_timestamp()
-- not-null rule: "time"
NOT NULL
-- not-null rule: fingerprint
NOT NULL
-- not-null rule: key_id
NOT NULL
-- not-null rule: purpose
NOT NULL
-- not-null rule: venue_id
NOT NULL
-- table: enrolled_keys
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON enrolled_keys FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
