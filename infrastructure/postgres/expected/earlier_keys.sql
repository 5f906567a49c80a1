-- Written by write_expected.py from the migrations. Never run.
-- column: key_id
integer
-- column: purpose
text
-- constraint: earlier_keys_pkey
PRIMARY KEY (purpose)
-- not-null rule: key_id
NOT NULL
-- not-null rule: purpose
NOT NULL
-- table: earlier_keys
LOGGED
