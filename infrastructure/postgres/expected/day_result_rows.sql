-- Written by write_expected.py from the migrations. Never run.
-- column: coups
bigint
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: net
numeric
-- column: other
text COLLATE "C"
-- column: role
text COLLATE "C"
-- column: squares
numeric
-- column: staked
numeric
-- constraint: day_result_rows_pkey
PRIMARY KEY (event, customer, role, other)
-- index: day_result_rows_gaming_day_customer_idx
CREATE INDEX day_result_rows_gaming_day_customer_idx ON day_result_rows USING btree (gaming_day, customer)
-- not-null rule: coups
NOT NULL
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: net
NOT NULL
-- not-null rule: other
NOT NULL
-- not-null rule: role
NOT NULL
-- not-null rule: squares
NOT NULL
-- not-null rule: staked
NOT NULL
-- table: day_result_rows
LOGGED
