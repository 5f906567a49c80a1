-- Written by write_expected.py from the migrations. Never run.
-- view: transfers
AS
 SELECT event,
    transfer,
    "time",
    gaming_day,
    kind,
    debit_account,
    credit_account,
    amount,
    debit_balance,
    credit_balance,
    table_name,
    coup,
    customer,
    reference,
    actor
   FROM transfer_rows
