-- Written by write_expected.py from the migrations. Never run.
-- column: applied
timestamp with time zone
-- column: name
text
-- column: number
integer
-- constraint: migrations_pkey
PRIMARY KEY (number)
-- default: applied
now()
-- not-null rule: applied
NOT NULL
-- not-null rule: name
NOT NULL
-- not-null rule: number
NOT NULL
-- table: migrations
LOGGED
