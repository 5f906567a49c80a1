-- Written by write_expected.py from the migrations. Never run.
-- view: offer_steps
AS
 SELECT event,
    table_name,
    "time",
    gaming_day,
    step,
    terms,
    reason,
    tenure,
    seat,
    customer,
    amount,
    open_bank
   FROM offer_step_rows
