-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: bank_after
bigint
-- column: bank_before
bigint
-- column: cards
json
-- column: coup
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: levy
bigint
-- column: open_bank
boolean
-- column: results
json
-- column: status
text
-- column: totals
json
-- column: version
bigint
-- constraint: ending_rows_pkey
PRIMARY KEY (event)
-- index: ending_rows_coup_idx
CREATE INDEX ending_rows_coup_idx ON ending_rows USING btree (coup)
-- index: ending_rows_gaming_day_idx
CREATE INDEX ending_rows_gaming_day_idx ON ending_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: bank_after
NOT NULL
-- not-null rule: bank_before
NOT NULL
-- not-null rule: cards
NOT NULL
-- not-null rule: coup
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: levy
NOT NULL
-- not-null rule: results
NOT NULL
-- not-null rule: status
NOT NULL
-- not-null rule: totals
NOT NULL
-- not-null rule: version
NOT NULL
-- table: ending_rows
LOGGED
