-- Written by write_expected.py from the migrations. Never run.
-- view: day_play
AS
 SELECT event,
    gaming_day,
    customer,
    at_risk,
    coups
   FROM day_play_rows
