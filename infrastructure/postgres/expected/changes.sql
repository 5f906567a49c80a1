-- Written by write_expected.py from the migrations. Never run.
-- view: changes
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    table_name,
    change,
    staff,
    game,
    detail,
    rules,
    reason,
    version
   FROM change_rows
