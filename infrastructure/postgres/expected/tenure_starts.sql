-- Written by write_expected.py from the migrations. Never run.
-- view: tenure_starts
AS
 SELECT event,
    table_name,
    "time",
    gaming_day,
    tenure,
    game,
    banker,
    seat,
    acquired_by
   FROM tenure_start_rows
