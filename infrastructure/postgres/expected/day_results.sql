-- Written by write_expected.py from the migrations. Never run.
-- view: day_results
AS
 SELECT event,
    gaming_day,
    customer,
    role,
    other,
    coups,
    staked,
    net,
    squares
   FROM day_result_rows
