-- Written by write_expected.py from the migrations. Never run.
-- column: hash
text COLLATE "C"
-- column: state
bytea
-- constraint: closing_state_copies_pkey
PRIMARY KEY (hash)
-- not-null rule: hash
NOT NULL
-- not-null rule: state
NOT NULL
-- table: closing_state_copies
LOGGED
