-- Written by write_expected.py from the migrations. Never run.
-- column: "time"
timestamp with time zone
-- column: action
text
-- column: actor
text
-- column: cards
text
-- column: changes
json
-- column: correction
text COLLATE "C"
-- column: dispute
text COLLATE "C"
-- column: entry
text
-- column: event
bigint
-- column: gaming_day
date
-- column: reason
text COLLATE "C"
-- column: reverses
text
-- column: subject
text COLLATE "C"
-- constraint: correction_rows_pkey
PRIMARY KEY (event)
-- index: correction_rows_correction_idx
CREATE INDEX correction_rows_correction_idx ON correction_rows USING btree (correction)
-- index: correction_rows_gaming_day_idx
CREATE INDEX correction_rows_gaming_day_idx ON correction_rows USING btree (gaming_day)
-- index: correction_rows_subject_idx
CREATE INDEX correction_rows_subject_idx ON correction_rows USING btree (subject)
-- not-null rule: "time"
NOT NULL
-- not-null rule: actor
NOT NULL
-- not-null rule: correction
NOT NULL
-- not-null rule: entry
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: gaming_day
NOT NULL
-- not-null rule: subject
NOT NULL
-- table: correction_rows
LOGGED
