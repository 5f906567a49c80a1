-- Written by write_expected.py from the migrations. Never run.
-- view: tenure_ends
AS
 SELECT event,
    table_name,
    "time",
    gaming_day,
    tenure,
    ended_by,
    closing
   FROM tenure_end_rows
