-- Written by write_expected.py from the migrations. Never run.
-- view: mispay_steps
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    table_name,
    coup,
    customer,
    status,
    dealer,
    owed,
    paid,
    reason
   FROM mispay_step_rows
