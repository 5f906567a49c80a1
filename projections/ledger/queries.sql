-- name: chosen
WITH chosen AS NOT MATERIALIZED (
    SELECT * FROM transfers AS t
    WHERE event <= %(position)s AND gaming_day <= %(last_day)s
      AND (%(table)s::text IS NULL OR table_name = %(table)s)
      AND (%(customer)s::text IS NULL OR customer = %(customer)s)
      AND (%(coup)s::text IS NULL OR coup = %(coup)s)
      AND (%(kind)s::text IS NULL OR kind = ANY (string_to_array(%(kind)s, ',')))
      AND (%(transfer)s::text IS NULL OR transfer = %(transfer)s)
      AND (%(account)s::text IS NULL OR debit_account = %(account)s OR credit_account = %(account)s)
      AND (%(game)s::text IS NULL OR %(game)s = {game_at(t.table_name, t.event)})
)

-- name: transfers
SELECT * FROM chosen WHERE gaming_day >= %(first_day)s ORDER BY event;

-- name: accounts
SELECT account, min(gaming_day) AS first_day, max(max(gaming_day)) OVER () AS last_day,
       coalesce(sum(change) FILTER (WHERE gaming_day < %(first_day)s), 0) AS opening,
       sum(change) AS closing
FROM chosen,
LATERAL (VALUES (debit_account, -amount), (credit_account, amount)) AS side (account, change)
GROUP BY account HAVING max(gaming_day) >= %(first_day)s OR sum(change) <> 0
ORDER BY account;

-- name: cash_visits
-- "+ 0" keeps the planner on the index of days. It would otherwise scan the whole history.
WITH moved AS MATERIALIZED (
    SELECT * FROM transfers
    WHERE gaming_day BETWEEN %(day)s AND %(day)s + 1 AND event + 0 <= %(position)s
      AND kind IN ('deposit', 'withdrawal', 'buy_in', 'cash_out', 'reversal', 'cash_drop',
                   'cash_drop_reversal', 'chips_in', 'chips_out', 'chip_sale', 'chip_redemption')
), standing AS (
    SELECT *, kind IN ('deposit', 'chip_sale') AND debit_account = 'cage:cash'
           -- At a table that tracks no bets, nobody has a stack and no play would be seen.
           OR kind = 'cash_drop' AND starts_with(credit_account, 'stack:') AS is_cash_in,
           kind IN ('withdrawal', 'chip_redemption') AND starts_with(credit_account, 'cage:')
               AS is_paid_out
    FROM moved
    WHERE gaming_day = %(day)s AND kind NOT IN ('reversal', 'cash_drop_reversal')
      AND transfer <> ALL (ARRAY(
          -- A transfer stands again if the last reversal that names it is an undo.
          SELECT replace(reference, 'undo ', '') FROM moved
          WHERE kind IN ('reversal', 'cash_drop_reversal') AND reference IS NOT NULL GROUP BY 1
          HAVING max(event) = max(event) FILTER (WHERE NOT starts_with(reference, 'undo '))
      ))
)
SELECT customer, max(time) FILTER (WHERE is_cash_in) AS time,
       sum(amount) FILTER (WHERE is_cash_in) AS cash_in,
       coalesce(sum(amount) FILTER (WHERE is_paid_out), 0) AS withdrawn,
       max(event) FILTER (WHERE is_paid_out OR kind IN ('cash_out', 'chips_out')) = max(event)
           AS has_left,
       array_agg(ARRAY[table_name, {game_at(t.table_name, t.event)}])
           FILTER (WHERE kind IN ('buy_in', 'cash_drop', 'chips_in')) AS places
FROM standing AS t
GROUP BY customer HAVING sum(amount) FILTER (WHERE is_cash_in) >= %(large)s;

-- name: next_day
SELECT least(
    (SELECT min(gaming_day) FROM transfers WHERE gaming_day >= %(day)s),
    (SELECT min(gaming_day) FROM coup_moments WHERE gaming_day >= %(day)s),
    (SELECT min(gaming_day) FROM coup_endings WHERE gaming_day >= %(day)s)
);

-- name: bankers
SELECT account, (
    SELECT banker FROM tenure_starts
    WHERE table_name = split_part(account, ':', 2) AND tenure = split_part(account, ':', 3)::integer
) AS banker
FROM unnest(%(banks)s::text[]) AS account;
