-- Written by write_expected.py from the migrations. Never run.
-- view: customer_entries
AS
 SELECT t.event,
    t.transfer,
    t."time",
    t.gaming_day,
    t.kind,
    owner.customer,
    side.account,
        CASE
            WHEN part.kind = ANY (ARRAY['account'::text, 'debt'::text]) THEN part.kind
            ELSE 'table'::text
        END AS place,
    side.change,
    t.table_name,
    t.coup,
    t.reference
   FROM transfer_rows t
     CROSS JOIN LATERAL ( VALUES (t.debit_account,- t.amount), (t.credit_account,t.amount)) side(account, change)
     CROSS JOIN LATERAL ( SELECT split_part(side.account, ':'::text, 1) AS kind) part
     LEFT JOIN tenure_start_rows s ON side.account = ((('bank:'::text || s.table_name) || ':'::text) || s.tenure)
     CROSS JOIN LATERAL ( SELECT COALESCE(s.banker, split_part(side.account, ':'::text, '-1'::integer)) AS customer) owner
  WHERE (part.kind = ANY (ARRAY['account'::text, 'debt'::text, 'stack'::text, 'wager'::text, 'bank'::text])) AND owner.customer <> 'house'::text
