-- Written by write_expected.py from the migrations. Never run.
-- view: shoe_starts
AS
 SELECT event,
    table_name,
    shoe,
    version,
    "time",
    gaming_day,
    decks,
    commitment,
    serial,
    shuffled_by,
    reuses
   FROM shoe_start_rows
