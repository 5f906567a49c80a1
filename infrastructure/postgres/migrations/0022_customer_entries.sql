-- Outstanding chips, drop boxes and markers are in the ledger, but are no customer's money.
CREATE OR REPLACE VIEW customer_entries AS
SELECT t.event, t.transfer, t.time, t.gaming_day, t.kind, owner.customer, side.account,
       CASE WHEN part.kind IN ('account', 'debt') THEN part.kind ELSE 'table' END AS place,
       side.change, t.table_name, t.coup, t.reference
FROM transfer_rows AS t
CROSS JOIN LATERAL (VALUES (t.debit_account, -t.amount), (t.credit_account, t.amount))
    AS side (account, change)
CROSS JOIN LATERAL (SELECT split_part(side.account, ':', 1) AS kind) AS part
LEFT JOIN tenure_start_rows AS s ON side.account = 'bank:' || s.table_name || ':' || s.tenure
CROSS JOIN LATERAL (
    SELECT coalesce(s.banker, split_part(side.account, ':', -1)) AS customer
) AS owner
WHERE part.kind IN ('account', 'debt', 'stack', 'wager', 'bank') AND owner.customer <> 'house';
