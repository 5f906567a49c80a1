-- Written by write_expected.py from the migrations. Never run.
-- view: carried_balances
AS
 SELECT event,
    gaming_day,
    account,
    balance
   FROM carried_balance_rows
