-- name: trial_balance
WITH sides AS (
    SELECT account, debit, credit, gaming_day >= %(first_day)s AS in_period
    FROM ledger AS l
    WHERE event <= %(position)s AND gaming_day <= %(last_day)s
      AND (%(table)s::text IS NULL OR table_name = %(table)s)
      AND (%(customer)s::text IS NULL OR customer = %(customer)s)
      AND (%(game)s::text IS NULL OR %(game)s = {game_at(l.table_name, l.event)})
), accounts AS (
    SELECT account,
           coalesce(sum(credit - debit) FILTER (WHERE NOT in_period), 0) AS opening,
           coalesce(sum(debit) FILTER (WHERE in_period), 0) AS debit,
           coalesce(sum(credit) FILTER (WHERE in_period), 0) AS credit,
           sum(credit - debit) AS closing
    FROM sides GROUP BY account
)
SELECT * FROM accounts
WHERE (opening, debit, credit) <> (0, 0, 0)
ORDER BY account;

-- name: daily
WITH days AS (
    SELECT gaming_day, sum(change) AS change,
           sum(change) FILTER (WHERE kind = 'deposit') AS deposits,
           -sum(change) FILTER (WHERE kind = 'withdrawal') AS withdrawals,
           sum(change) FILTER (
               WHERE kind IN ('winnings', 'stake_lost', 'commission', 'cagnotte')
           ) AS win_or_loss,
           sum(change) FILTER (WHERE place = 'account') AS in_accounts,
           sum(change) FILTER (WHERE place = 'table') AS on_tables,
           -sum(change) FILTER (WHERE place = 'debt') AS debt
    FROM customer_entries
    WHERE event <= %(position)s AND gaming_day <= %(last_day)s
      AND (%(customer)s::text IS NULL OR customer = %(customer)s)
    GROUP BY gaming_day
), running AS (
    SELECT gaming_day, sum(change) OVER so_far - change AS opening,
           coalesce(deposits, 0) AS deposits, coalesce(withdrawals, 0) AS withdrawals,
           coalesce(win_or_loss, 0) AS win_or_loss, change, sum(change) OVER so_far AS closing,
           coalesce(sum(in_accounts) OVER so_far, 0) AS in_accounts,
           coalesce(sum(on_tables) OVER so_far, 0) AS on_tables,
           coalesce(sum(debt) OVER so_far, 0) AS debt
    FROM days WINDOW so_far AS (ORDER BY gaming_day)
)
SELECT *, change - deposits + withdrawals - win_or_loss AS adjustments FROM running
WHERE gaming_day >= %(first_day)s ORDER BY gaming_day;

-- name: statement
-- A transfer that stays on the table, such as a bet, changes none of the three balances.
WITH moves AS (
    SELECT customer, event, transfer, time, gaming_day, kind, table_name, coup, reference,
           max(abs(change)) AS amount, sum(change) AS change,
           coalesce(sum(change) FILTER (WHERE place = 'account'), 0) AS in_account,
           coalesce(sum(change) FILTER (WHERE place = 'table'), 0) AS on_tables,
           coalesce(-sum(change) FILTER (WHERE place = 'debt'), 0) AS debt
    FROM customer_entries
    WHERE event <= %(position)s AND gaming_day <= %(last_day)s
      AND (%(customer)s::text IS NULL OR customer = %(customer)s AND event IN (
          SELECT event FROM transfers
          WHERE debit_account = ANY (%(accounts)s) OR credit_account = ANY (%(accounts)s)
      ))
    GROUP BY customer, event, transfer, time, gaming_day, kind, table_name, coup, reference
), running AS (
    SELECT customer, event, transfer, time, gaming_day, kind, table_name AS "table", coup,
           reference, amount, change, sum(in_account) OVER so_far AS in_account,
           sum(on_tables) OVER so_far AS on_tables, sum(debt) OVER so_far AS debt,
           sum(change) OVER so_far AS balance
    FROM moves WHERE (in_account, on_tables, debt) <> (0, 0, 0)
    WINDOW so_far AS (PARTITION BY customer ORDER BY event)
)
SELECT *, balance - change AS opening FROM running AS r
WHERE gaming_day >= %(first_day)s AND (%(table)s::text IS NULL OR "table" = %(table)s)
  AND (%(game)s::text IS NULL OR %(game)s = {game_at(r."table", r.event)})
ORDER BY length(customer), customer, event;

-- name: accounts_of
SELECT kind || ':' || %(customer)s FROM unnest('{account, debt}'::text[]) AS kind
UNION SELECT kind || ':' || table_name || ':' || %(customer)s
FROM table_games, unnest('{stack, wager}'::text[]) AS kind
UNION SELECT 'bank:' || table_name || ':' || tenure FROM tenure_starts WHERE banker = %(customer)s;
