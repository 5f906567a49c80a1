-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: claimed
bigint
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
-- column: explanation
text COLLATE "C"
-- column: gaming_day
date
-- column: happened
timestamp with time zone
-- column: note
text COLLATE "C"
-- column: outcome
text
-- column: reply_days
integer
-- column: report_from
bigint
-- column: table_name
text COLLATE "C"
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
-- table: dispute_rows
LOGGED
