-- Written by write_expected.py from the migrations. Never run.
-- view: public_keys
AS
 SELECT key_id,
    key
   FROM seal_keys
