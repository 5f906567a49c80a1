-- Written by write_expected.py from the migrations. Never run.
-- view: day_pairs
AS
 SELECT event,
    gaming_day,
    customer,
    other,
    opposed
   FROM day_pair_rows
