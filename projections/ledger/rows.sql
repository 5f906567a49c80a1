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
