-- Written by write_expected.py from the migrations. Never run.
-- view: voids
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    table_name,
    coup,
    cause,
    reason
   FROM void_rows
