-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: amount
bigint
-- column: change
text
-- column: customer
text COLLATE "C"
-- column: event
bigint
-- column: gaming_day
date
-- column: marker
text COLLATE "C"
-- column: owed_since
date
-- column: replaced_by
text COLLATE "C"
-- column: replaces
text COLLATE "C"
-- column: table_name
text COLLATE "C"
-- column: transfer
text COLLATE "C"
-- constraint: marker_change_rows_pkey
PRIMARY KEY (event)
-- index: marker_change_rows_marker_event_idx
CREATE INDEX marker_change_rows_marker_event_idx ON marker_change_rows USING btree (marker, event)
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
-- not-null rule: marker
NOT NULL
-- not-null rule: transfer
NOT NULL
-- table: marker_change_rows
LOGGED
