-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: amount
bigint
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: open_bank
boolean
-- column: reason
text
-- column: seat
integer
-- column: step
text
-- column: table_name
text COLLATE "C"
-- column: tenure
integer
-- column: terms
text
-- constraint: offer_step_rows_pkey
PRIMARY KEY (event)
-- index: offer_step_rows_gaming_day_idx
CREATE INDEX offer_step_rows_gaming_day_idx ON offer_step_rows USING btree (gaming_day)
-- index: offer_step_rows_table_name_event_idx
CREATE INDEX offer_step_rows_table_name_event_idx ON offer_step_rows USING btree (table_name, event)
-- not-null rule: "time"
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: step
NOT NULL
-- not-null rule: table_name
NOT NULL
-- table: offer_step_rows
LOGGED
