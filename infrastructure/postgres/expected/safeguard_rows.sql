-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: change
text
-- column: customer
text COLLATE "C"
-- column: entry
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: identity
text COLLATE "C"
-- column: reason
text COLLATE "C"
-- constraint: safeguard_rows_pkey
PRIMARY KEY (event)
-- index: safeguard_rows_customer_event_idx
CREATE INDEX safeguard_rows_customer_event_idx ON safeguard_rows USING btree (customer, event)
-- index: safeguard_rows_gaming_day_idx
CREATE INDEX safeguard_rows_gaming_day_idx ON safeguard_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: change
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- table: safeguard_rows
LOGGED
