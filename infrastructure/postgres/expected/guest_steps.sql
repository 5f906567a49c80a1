-- Written by write_expected.py from the migrations. Never run.
-- view: guest_steps
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    guest,
    step,
    table_name,
    customer,
    reason
   FROM guest_step_rows
