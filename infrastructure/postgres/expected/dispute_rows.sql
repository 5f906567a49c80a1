-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: coup
text COLLATE "C"
-- column: customer
text COLLATE "C"
-- column: dispute
text COLLATE "C"
-- column: entry
text
-- column: event
bigint
-- column: gaming_day
date
-- column: note
text COLLATE "C"
-- column: outcome
text
-- constraint: dispute_rows_pkey
PRIMARY KEY (event)
-- index: dispute_rows_dispute_idx
CREATE INDEX dispute_rows_dispute_idx ON dispute_rows USING btree (dispute)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: dispute
NOT NULL
-- not-null rule: entry
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: note
NOT NULL
-- table: dispute_rows
LOGGED
