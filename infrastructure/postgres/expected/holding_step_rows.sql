-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: coup
text COLLATE "C"
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: reason
text
-- column: seat
integer
-- column: step
text
-- column: table_name
text COLLATE "C"
-- constraint: holding_step_rows_pkey
PRIMARY KEY (event)
-- index: holding_step_rows_gaming_day_event_idx
CREATE INDEX holding_step_rows_gaming_day_event_idx ON holding_step_rows USING btree (gaming_day, event)
-- index: holding_step_rows_table_name_event_idx
CREATE INDEX holding_step_rows_table_name_event_idx ON holding_step_rows USING btree (table_name, event)
-- not-null rule: "time"
NOT NULL
-- not-null rule: customer
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: step
NOT NULL
-- not-null rule: table_name
NOT NULL
-- table: holding_step_rows
LOGGED
