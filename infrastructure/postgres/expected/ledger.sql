-- Written by write_expected.py from the migrations. Never run.
-- view: ledger
AS
 SELECT t.event,
    side.side,
    t.transfer,
    t."time",
    t.gaming_day,
    t.kind,
    side.account,
    side.debit,
    side.credit,
    side.balance,
    t.table_name,
    t.coup,
    t.customer
   FROM transfer_rows t,
    LATERAL ( VALUES (1,t.debit_account,t.amount,0::bigint,t.debit_balance), (2,t.credit_account,0::bigint,t.amount,t.credit_balance)) side(side, account, debit, credit, balance)
