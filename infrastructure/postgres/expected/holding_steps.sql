-- Written by write_expected.py from the migrations. Never run.
-- view: holding_steps
AS
 SELECT event,
    table_name,
    "time",
    gaming_day,
    step,
    customer,
    seat,
    coup,
    reason
   FROM holding_step_rows
