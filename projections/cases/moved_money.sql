-- A correction's transfers have ids that start with "fix.". They follow its approval in the log,
-- and come before the next approval.

-- name: of_customer
SELECT t.event, t.time, t.coup, approval.correction, approval.event AS approved_event,
       CASE WHEN credit_account IN (%(account)s, %(debt)s) THEN amount ELSE -amount END AS change,
       %(debt)s IN (debit_account, credit_account) AS is_debt
FROM transfers AS t, LATERAL (
    SELECT correction, event FROM correction_entries
    WHERE entry = 'approved' AND event < t.event ORDER BY event DESC LIMIT 1
) AS approval
WHERE (debit_account IN (%(account)s, %(debt)s) OR credit_account IN (%(account)s, %(debt)s))
  AND starts_with(transfer, 'fix.')
ORDER BY t.event;

-- name: customers
SELECT customer FROM (
    SELECT DISTINCT split_part(account, ':', 2) AS customer FROM ledger
    WHERE event > %(approved)s AND starts_with(transfer, 'fix.')
      AND split_part(account, ':', 1) IN ('account', 'debt')
      AND event <= coalesce((
          SELECT min(event) FROM correction_entries
          WHERE entry = 'approved' AND event > %(approved)s
      ), (SELECT max(event) FROM transfers))
) AS moved ORDER BY length(customer), customer;

-- name: balance
SELECT balance FROM (
    (
        SELECT event, debit_balance AS balance FROM transfers
        WHERE debit_account = %(account)s AND event <= %(position)s ORDER BY event DESC LIMIT 1
    ) UNION ALL (
        SELECT event, credit_balance FROM transfers
        WHERE credit_account = %(account)s AND event <= %(position)s ORDER BY event DESC LIMIT 1
    )
) AS latest ORDER BY event DESC LIMIT 1;
