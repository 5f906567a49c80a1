-- Written by write_expected.py from the migrations. Never run.
-- table: gate
LOGGED
