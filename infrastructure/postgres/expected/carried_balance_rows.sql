-- Written by write_expected.py from the migrations. Never run.
-- column: account
text COLLATE "C"
-- column: balance
numeric
-- column: event
bigint
-- column: gaming_day
date
-- constraint: carried_balance_rows_pkey
PRIMARY KEY (event, account)
-- index: carried_balance_rows_gaming_day_idx
CREATE INDEX carried_balance_rows_gaming_day_idx ON carried_balance_rows USING btree (gaming_day)
-- not-null rule: account
NOT NULL
-- not-null rule: balance
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- table: carried_balance_rows
LOGGED
