-- Written by write_expected.py from the migrations. Never run.
-- column: account
text COLLATE "C"
-- column: added
numeric
-- column: coups
bigint
-- column: event
bigint
-- column: levy
numeric
-- column: lost
numeric
-- column: opening
numeric
-- column: withdrawn
numeric
-- column: won
numeric
-- constraint: tenure_total_rows_pkey
PRIMARY KEY (event)
-- index: tenure_total_rows_account_event_idx
CREATE INDEX tenure_total_rows_account_event_idx ON tenure_total_rows USING btree (account, event)
-- not-null rule: account
NOT NULL
-- not-null rule: added
NOT NULL
-- not-null rule: coups
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: levy
NOT NULL
-- not-null rule: lost
NOT NULL
-- not-null rule: opening
NOT NULL
-- not-null rule: withdrawn
NOT NULL
-- not-null rule: won
NOT NULL
-- table: tenure_total_rows
LOGGED
