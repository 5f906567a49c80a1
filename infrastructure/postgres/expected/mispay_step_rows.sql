-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: coup
text COLLATE "C"
-- column: customer
text COLLATE "C"
-- column: dealer
text
-- column: event
bigint
-- column: gaming_day
date
-- column: owed
bigint
-- column: paid
bigint
-- column: reason
text COLLATE "C"
-- column: status
text
-- column: table_name
text COLLATE "C"
-- constraint: mispay_step_rows_pkey
PRIMARY KEY (event)
-- index: mispay_step_rows_coup_idx
CREATE INDEX mispay_step_rows_coup_idx ON mispay_step_rows USING btree (coup)
-- index: mispay_step_rows_gaming_day_idx
CREATE INDEX mispay_step_rows_gaming_day_idx ON mispay_step_rows USING btree (gaming_day)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: coup
NOT NULL
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: status
NOT NULL
-- not-null rule: table_name
NOT NULL
-- table: mispay_step_rows
LOGGED
