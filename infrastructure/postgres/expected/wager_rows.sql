-- Written by write_expected.py from the migrations. Never run.
-- column: coup
text COLLATE "C"
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: net
bigint
-- column: place
integer
-- column: spot
text
-- column: stake
bigint
-- constraint: wager_rows_pkey
PRIMARY KEY (event, place)
-- index: wager_rows_customer_idx
CREATE INDEX wager_rows_customer_idx ON wager_rows USING btree (customer)
-- not-null rule: coup
NOT NULL
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: net
NOT NULL
-- not-null rule: place
NOT NULL
-- not-null rule: spot
NOT NULL
-- not-null rule: stake
NOT NULL
-- table: wager_rows
LOGGED
