-- Written by write_expected.py from the migrations. Never run.
-- column: coup
text COLLATE "C"
-- column: event
bigint
-- column: mark
text
-- column: nets
json
-- constraint: coup_mark_rows_pkey
PRIMARY KEY (event)
-- index: coup_mark_rows_coup_idx
CREATE INDEX coup_mark_rows_coup_idx ON coup_mark_rows USING btree (coup)
-- not-null rule: coup
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: mark
NOT NULL
-- table: coup_mark_rows
LOGGED
