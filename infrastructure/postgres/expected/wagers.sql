-- Written by write_expected.py from the migrations. Never run.
-- view: wagers
AS
 SELECT event,
    place,
    coup,
    customer,
    spot,
    stake,
    net
   FROM wager_rows
