-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: banker
text COLLATE "C"
-- column: coup
text COLLATE "C"
-- column: dealer
text
-- column: event
bigint
-- column: game
text
-- column: gaming_day
date
-- column: number
integer
-- column: preset
text
-- column: rules_version
bigint
-- column: shoe
integer
-- column: supervisor
text
-- column: table_name
text COLLATE "C"
-- column: tenure
integer
-- column: version
bigint
-- constraint: opening_rows_pkey
PRIMARY KEY (event)
-- index: opening_rows_banker_idx
CREATE INDEX opening_rows_banker_idx ON opening_rows USING btree (banker) WHERE banker <> 'house'::text
-- index: opening_rows_coup_idx
CREATE INDEX opening_rows_coup_idx ON opening_rows USING btree (coup)
-- index: opening_rows_table_name_shoe_number_idx
CREATE INDEX opening_rows_table_name_shoe_number_idx ON opening_rows USING btree (table_name, shoe, number)
-- index: opening_rows_table_name_tenure_event_idx
CREATE INDEX opening_rows_table_name_tenure_event_idx ON opening_rows USING btree (table_name, tenure, event)
-- index: opening_rows_table_name_time_idx
CREATE INDEX opening_rows_table_name_time_idx ON opening_rows USING btree (table_name, "time")
-- index: opening_rows_table_name_version_idx
CREATE INDEX opening_rows_table_name_version_idx ON opening_rows USING btree (table_name, version)
-- not-null rule: "time"
NOT NULL
-- not-null rule: banker
NOT NULL
-- not-null rule: coup
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: game
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: number
NOT NULL
-- not-null rule: preset
NOT NULL
-- not-null rule: rules_version
NOT NULL
-- not-null rule: shoe
NOT NULL
-- not-null rule: table_name
NOT NULL
-- not-null rule: tenure
NOT NULL
-- not-null rule: version
NOT NULL
-- table: opening_rows
LOGGED
