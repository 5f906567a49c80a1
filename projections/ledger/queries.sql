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

-- name: cash_log
SELECT gaming_day, customer,
       count(*) FILTER (WHERE kind <> 'reversal') AS transfers,
       coalesce(sum(amount) FILTER (WHERE inward AND kind <> 'reversal'), 0) AS cash_in,
       coalesce(sum(amount) FILTER (WHERE NOT inward AND kind <> 'reversal'), 0) AS cash_out,
       coalesce(sum(amount * sign) FILTER (WHERE inward = is_undo AND kind = 'reversal'), 0)
           AS reversed_in,
       coalesce(sum(amount * sign) FILTER (WHERE inward <> is_undo AND kind = 'reversal'), 0)
           AS reversed_out
FROM transfers,
LATERAL (SELECT debit_account = 'cage:cash' AS inward) AS way,
-- Undoing a reversal takes it off the column that the reversal was in.
LATERAL (SELECT starts_with(reference, 'undo ') AS is_undo) AS undo,
LATERAL (SELECT CASE WHEN is_undo THEN -1 ELSE 1 END AS sign) AS signed
WHERE (debit_account = 'cage:cash' OR credit_account = 'cage:cash')
  AND event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(customer)s::text IS NULL OR customer = %(customer)s)
GROUP BY gaming_day, customer ORDER BY gaming_day, length(customer), customer;

-- name: cash_visits
-- "+ 0" keeps the planner on the index of days. It would otherwise scan the whole history.
WITH moved AS MATERIALIZED (
    SELECT * FROM transfers
    WHERE gaming_day BETWEEN %(day)s AND %(day)s + 1 AND event + 0 <= %(position)s
      AND kind IN ('deposit', 'withdrawal', 'buy_in', 'cash_out', 'reversal')
), standing AS (
    SELECT *, kind = 'deposit' AND debit_account = 'cage:cash' AS is_cash_in FROM moved
    WHERE gaming_day = %(day)s AND kind <> 'reversal'
      AND transfer <> ALL (ARRAY(
          -- A transfer stands again if the last reversal that names it is an undo.
          SELECT replace(reference, 'undo ', '') FROM moved
          WHERE kind = 'reversal' AND reference IS NOT NULL GROUP BY 1
          HAVING max(event) = max(event) FILTER (WHERE NOT starts_with(reference, 'undo '))
      ))
)
SELECT customer, max(time) FILTER (WHERE is_cash_in) AS time,
       sum(amount) FILTER (WHERE is_cash_in) AS cash_in,
       coalesce(sum(amount) FILTER (WHERE kind = 'withdrawal'), 0) AS withdrawn,
       max(event) FILTER (WHERE kind IN ('withdrawal', 'cash_out')) = max(event) AS has_left,
       array_agg(ARRAY[table_name, {game_at(t.table_name, t.event)}])
           FILTER (WHERE kind = 'buy_in') AS places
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
