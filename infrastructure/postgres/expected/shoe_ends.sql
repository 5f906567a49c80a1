-- Written by write_expected.py from the migrations. Never run.
-- view: shoe_ends
AS
 SELECT event,
    table_name,
    shoe,
    version,
    "time",
    cause,
    seed
   FROM shoe_end_rows
