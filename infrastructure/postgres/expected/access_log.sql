-- Written by write_expected.py from the migrations. Never run.
-- view: access_log
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    activity,
    subject,
    login
   FROM access_rows
