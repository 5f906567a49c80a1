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
      AND (%(game)s::text IS NULL OR %(game)s = (
          -- One look-up a transfer. The view table_games would read all the table's openings.
          SELECT game FROM table_changes AS c
          WHERE c.table_name = t.table_name AND c.event <= t.event AND game IS NOT NULL
          ORDER BY c.event DESC LIMIT 1
      ))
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
