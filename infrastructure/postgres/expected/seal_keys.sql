-- Written by write_expected.py from the migrations. Never run.
-- column: key
text
-- column: key_id
integer
-- constraint: seal_keys_pkey
PRIMARY KEY (key)
-- not-null rule: key
NOT NULL
-- not-null rule: key_id
NOT NULL
-- table: seal_keys
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON seal_keys FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
