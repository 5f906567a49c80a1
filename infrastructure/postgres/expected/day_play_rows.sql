-- Written by write_expected.py from the migrations. Never run.
-- column: at_risk
numeric
-- column: coups
json
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- constraint: day_play_rows_pkey
PRIMARY KEY (event, customer)
-- index: day_play_rows_gaming_day_customer_idx
CREATE INDEX day_play_rows_gaming_day_customer_idx ON day_play_rows USING btree (gaming_day, customer)
-- not-null rule: at_risk
NOT NULL
-- not-null rule: coups
NOT NULL
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- table: day_play_rows
LOGGED
