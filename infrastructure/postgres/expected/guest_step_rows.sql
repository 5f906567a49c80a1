-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: guest
text COLLATE "C"
-- column: reason
text COLLATE "C"
-- column: step
text
-- column: table_name
text COLLATE "C"
-- constraint: guest_step_rows_pkey
PRIMARY KEY (event)
-- index: guest_step_rows_guest_event_idx
CREATE INDEX guest_step_rows_guest_event_idx ON guest_step_rows USING btree (guest, event)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: guest
NOT NULL
-- not-null rule: step
NOT NULL
-- table: guest_step_rows
LOGGED
