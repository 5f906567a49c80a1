-- Written by write_expected.py from the migrations. Never run.
-- view: coup_moments
AS
 SELECT event,
    coup,
    moment,
    stream,
    version,
    "time",
    gaming_day,
    dealer,
    supervisor,
    customer,
    code
   FROM moment_rows
