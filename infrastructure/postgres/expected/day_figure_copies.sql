-- Written by write_expected.py from the migrations. Never run.
-- column: figures
bytea
-- column: hash
text COLLATE "C"
-- constraint: day_figure_copies_pkey
PRIMARY KEY (hash)
-- not-null rule: figures
NOT NULL
-- not-null rule: hash
NOT NULL
-- table: day_figure_copies
LOGGED
