-- Written by write_expected.py from the migrations. Never run.
-- view: tenure_totals
AS
 SELECT event,
    account,
    coups,
    won,
    lost,
    levy,
    opening,
    added,
    withdrawn
   FROM tenure_total_rows
