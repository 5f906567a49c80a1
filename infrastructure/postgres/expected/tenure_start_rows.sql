-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: acquired_by
text
-- column: banker
text COLLATE "C"
-- column: event
bigint
-- column: game
text
-- column: gaming_day
date
-- column: seat
integer
-- column: table_name
text COLLATE "C"
-- column: tenure
integer
-- constraint: tenure_start_rows_pkey
PRIMARY KEY (event)
-- index: tenure_start_rows_banker_event_idx
CREATE INDEX tenure_start_rows_banker_event_idx ON tenure_start_rows USING btree (banker, event)
-- index: tenure_start_rows_game_idx
CREATE INDEX tenure_start_rows_game_idx ON tenure_start_rows USING btree (game) WHERE banker = 'house'::text AND acquired_by = 'table_opened'::text
-- index: tenure_start_rows_gaming_day_event_idx
CREATE INDEX tenure_start_rows_gaming_day_event_idx ON tenure_start_rows USING btree (gaming_day, event)
-- index: tenure_start_rows_table_name_event_idx
CREATE INDEX tenure_start_rows_table_name_event_idx ON tenure_start_rows USING btree (table_name, event)
-- index: tenure_start_rows_table_name_tenure_idx
CREATE INDEX tenure_start_rows_table_name_tenure_idx ON tenure_start_rows USING btree (table_name, tenure)
-- not-null rule: "time"
NOT NULL
-- not-null rule: acquired_by
NOT NULL
-- not-null rule: banker
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: game
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: table_name
NOT NULL
-- not-null rule: tenure
NOT NULL
-- table: tenure_start_rows
LOGGED
