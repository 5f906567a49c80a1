-- Written by write_expected.py from the migrations. Never run.
-- table: seal_gate
LOGGED
