-- Written by write_expected.py from the migrations. Never run.
-- view: coup_openings
AS
 SELECT event,
    coup,
    table_name,
    shoe,
    number,
    game,
    preset,
    tenure,
    banker,
    version,
    rules_version,
    "time",
    gaming_day,
    dealer,
    supervisor
   FROM opening_rows
