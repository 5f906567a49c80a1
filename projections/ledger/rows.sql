-- name: balances
SELECT wanted.account, coalesce((
    SELECT balance FROM (
        (SELECT event, debit_balance AS balance FROM transfers
         WHERE debit_account = wanted.account ORDER BY debit_account DESC, event DESC LIMIT 1)
        UNION ALL
        (SELECT event, credit_balance FROM transfers
         WHERE credit_account = wanted.account ORDER BY credit_account DESC, event DESC LIMIT 1)
    ) AS latest ORDER BY event DESC LIMIT 1
), 0)
FROM unnest(%s::text[]) AS wanted (account);

-- name: latest_day
SELECT gaming_day FROM transfers ORDER BY event DESC LIMIT 1;

-- name: all_balances
WITH start AS (SELECT coalesce(max(event), 0) AS event FROM carried_balances)
SELECT account, sum(change) FROM (
    SELECT account, balance FROM carried_balances WHERE event = (SELECT event FROM start)
    UNION ALL
    SELECT account, credit - debit FROM ledger WHERE event >= (SELECT event FROM start)
) AS changes (account, change)
GROUP BY account;
