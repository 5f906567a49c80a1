-- Written by write_expected.py from the migrations. Never run.
-- view: safeguards
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    customer,
    entry,
    change,
    reason,
    identity
   FROM safeguard_rows
