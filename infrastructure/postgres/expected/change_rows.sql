-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: actor
text
-- column: change
text
-- column: detail
text
-- column: event
bigint
-- column: game
text
-- column: gaming_day
date
-- column: reason
text COLLATE "C"
-- column: rules
json
-- column: staff
text COLLATE "C"
-- column: table_name
text COLLATE "C"
-- column: version
bigint
-- constraint: change_rows_pkey
PRIMARY KEY (event)
-- index: change_rows_event_idx
CREATE INDEX change_rows_event_idx ON change_rows USING btree (event) WHERE change = 'controls_set'::text
-- index: change_rows_gaming_day_idx
CREATE INDEX change_rows_gaming_day_idx ON change_rows USING btree (gaming_day)
-- index: change_rows_table_name_event_idx
CREATE INDEX change_rows_table_name_event_idx ON change_rows USING btree (table_name, event) WHERE game IS NOT NULL
-- index: change_rows_table_name_version_idx
CREATE INDEX change_rows_table_name_version_idx ON change_rows USING btree (table_name, version) WHERE change = ANY (ARRAY['timers_set'::text, 'closed'::text])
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
-- not-null rule: version
NOT NULL
-- table: change_rows
LOGGED
