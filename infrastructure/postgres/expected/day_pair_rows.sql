-- Written by write_expected.py from the migrations. Never run.
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: opposed
bigint
-- column: other
text COLLATE "C"
-- constraint: day_pair_rows_pkey
PRIMARY KEY (event, customer, other)
-- index: day_pair_rows_gaming_day_customer_idx
CREATE INDEX day_pair_rows_gaming_day_customer_idx ON day_pair_rows USING btree (gaming_day, customer)
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: opposed
NOT NULL
-- not-null rule: other
NOT NULL
-- table: day_pair_rows
LOGGED
