-- Each report reads the balances carried forward at the event `start`, and the transfers from there
-- to the event `end`. Where `start` is 0, nothing is carried forward.

-- name: span
SELECT coalesce((
           SELECT event FROM carried_balances
           WHERE gaming_day <= %(first_day)s AND event + 0 <= %(position)s
           ORDER BY gaming_day DESC LIMIT 1
       ), 0) AS start,
       least(%(position)s, (
           SELECT event - 1 FROM carried_balances
           WHERE gaming_day > %(last_day)s ORDER BY gaming_day LIMIT 1
       )) AS end;

-- name: trial_balance
WITH sides AS (
    SELECT account, 0 AS debit, balance AS credit, false AS in_period
    FROM carried_balances WHERE event = %(start)s
    UNION ALL
    SELECT account, debit, credit, gaming_day >= %(first_day)s
    FROM ledger AS l
    WHERE event BETWEEN %(start)s AND %(end)s AND gaming_day <= %(last_day)s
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

-- name: customers_money
-- This goes before each of the next two. `entries` is the view customer_entries, with one look-up
-- for each bank's owner, after the carried balances as entries of no day.
WITH sides AS (
    SELECT 0 AS event, NULL AS transfer, NULL::timestamptz AS time, '-infinity'::date AS gaming_day,
           NULL AS kind, NULL AS table_name, NULL AS coup, NULL AS reference, account,
           balance AS change
    FROM carried_balances
    WHERE event = %(start)s AND (%(customer)s::text IS NULL OR account = ANY (%(accounts)s))
    UNION ALL
    SELECT event, transfer, time, gaming_day, kind, table_name, coup, reference, account, change
    FROM transfers,
    LATERAL (VALUES (debit_account, -amount), (credit_account, amount)) AS side (account, change)
    WHERE event BETWEEN %(start)s AND %(end)s AND gaming_day <= %(last_day)s
      AND (%(customer)s::text IS NULL
           OR debit_account = ANY (%(accounts)s) OR credit_account = ANY (%(accounts)s))
), entries AS (
    SELECT sides.*, customer,
           CASE WHEN part.kind IN ('account', 'debt') THEN part.kind ELSE 'table' END AS place
    FROM sides, LATERAL (SELECT split_part(account, ':', 1) AS kind) AS part, LATERAL (
        SELECT CASE part.kind WHEN 'bank' THEN (
            SELECT banker FROM tenure_starts AS s
            WHERE s.table_name = split_part(account, ':', 2)
              AND s.tenure = split_part(account, ':', 3)::integer
            LIMIT 1
        ) ELSE split_part(account, ':', -1) END AS customer OFFSET 0
    ) AS owner
    WHERE part.kind IN ('account', 'debt', 'stack', 'wager', 'bank') AND customer <> 'house'
      AND (%(customer)s::text IS NULL OR customer = %(customer)s)
)

-- name: daily
, days AS (
    SELECT gaming_day, sum(change) AS change,
           sum(change) FILTER (WHERE kind = 'deposit') AS deposits,
           -sum(change) FILTER (WHERE kind = 'withdrawal') AS withdrawals,
           coalesce(sum(change) FILTER (WHERE kind = ANY (%(brought_in)s)), 0) AS brought_in,
           coalesce(-sum(change) FILTER (WHERE kind = ANY (%(chips_out)s)), 0) AS chips_out,
           coalesce(sum(change) FILTER (WHERE kind = ANY (%(markers)s)), 0) AS markers,
           sum(change) FILTER (WHERE kind = ANY (%(win_or_loss)s)) AS win_or_loss,
           sum(change) FILTER (WHERE place = 'account') AS in_accounts,
           sum(change) FILTER (WHERE place = 'table') AS on_tables,
           -sum(change) FILTER (WHERE place = 'debt') AS debt
    FROM entries
    GROUP BY gaming_day
), running AS (
    SELECT gaming_day, sum(change) OVER so_far - change AS opening,
           coalesce(deposits, 0) AS deposits, coalesce(withdrawals, 0) AS withdrawals,
           brought_in, chips_out, markers,
           coalesce(win_or_loss, 0) AS win_or_loss, change, sum(change) OVER so_far AS closing,
           coalesce(sum(in_accounts) OVER so_far, 0) AS in_accounts,
           coalesce(sum(on_tables) OVER so_far, 0) AS on_tables,
           coalesce(sum(debt) OVER so_far, 0) AS debt
    FROM days WINDOW so_far AS (ORDER BY gaming_day)
)
SELECT *, change - deposits + withdrawals - brought_in + chips_out - markers - win_or_loss
           AS adjustments
FROM running
WHERE gaming_day >= %(first_day)s ORDER BY gaming_day;

-- name: statement
-- A transfer that stays on the table, such as a bet, changes none of the three balances.
, moves AS (
    SELECT customer, event, transfer, time, gaming_day, kind, table_name, coup, reference,
           max(abs(change)) FILTER (WHERE event > 0)::bigint AS amount, sum(change) AS change,
           coalesce(sum(change) FILTER (WHERE place = 'account'), 0) AS in_account,
           coalesce(sum(change) FILTER (WHERE place = 'table'), 0) AS on_tables,
           coalesce(-sum(change) FILTER (WHERE place = 'debt'), 0) AS debt
    FROM entries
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
SELECT kind || ':' || %(customer)s AS account FROM unnest('{account, debt}'::text[]) AS kind
UNION SELECT kind || ':' || name || ':' || %(customer)s
FROM {table_names} AS tables, unnest('{stack, wager}'::text[]) AS kind
UNION SELECT 'bank:' || table_name || ':' || tenure FROM tenure_starts
WHERE banker = %(customer)s AND event BETWEEN %(start)s AND %(end)s
UNION SELECT 'bank:' || name || ':' || tenure FROM {table_names} AS tables, LATERAL (
    SELECT tenure, banker FROM tenure_starts WHERE table_name = name AND event < %(start)s
    ORDER BY table_name DESC, event DESC LIMIT 1
) AS held_at_start
WHERE banker = %(customer)s;
