-- Written by write_expected.py from the migrations. Never run.
-- view: counts
AS
 SELECT event,
    "time",
    gaming_day,
    actor,
    table_name,
    counted_day,
    closer,
    drop,
    agrees_with
   FROM count_rows
