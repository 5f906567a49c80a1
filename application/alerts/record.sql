-- Every statement starts from one day or one shoe. LIMIT 1 in a lateral join, and "+ 0", keep the
-- planner on the narrow index: it would otherwise trade that for a scan of the whole history.

-- name: next_day
SELECT least(
    (SELECT min(gaming_day) FROM transfers WHERE gaming_day >= %(day)s),
    (SELECT min(gaming_day) FROM coup_moments WHERE gaming_day >= %(day)s),
    (SELECT min(gaming_day) FROM coup_endings WHERE gaming_day >= %(day)s)
);

-- name: play
SELECT e.coup, o.table_name, o.game, e.time, o.banker, o.rules_version, w.stakes
FROM coup_endings AS e,
LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o,
LATERAL (
    SELECT json_agg(json_build_array(customer, spot, stake, net)) AS stakes
    FROM wagers WHERE event = e.event
) AS w
WHERE e.gaming_day = %(day)s AND e.event + 0 <= %(position)s AND e.status = 'settled'
  AND w.stakes IS NOT NULL
ORDER BY e.event + 0;

-- name: late
SELECT m.customer, m.coup, o.table_name, o.game, min(m.time) AS time
FROM coup_moments AS m, LATERAL (SELECT * FROM coup_openings WHERE coup = m.coup LIMIT 1) AS o
WHERE m.gaming_day = %(day)s AND m.event + 0 <= %(position)s
  AND m.moment = 'bet_refused' AND m.code = 'betting_closed'
GROUP BY 1, 2, 3, 4 ORDER BY min(m.event);

-- name: visits
WITH moved AS MATERIALIZED (
    SELECT * FROM transfers
    WHERE gaming_day BETWEEN %(day)s AND %(day)s + 1 AND event + 0 <= %(position)s
      AND kind IN ('deposit', 'withdrawal', 'buy_in', 'cash_out', 'reversal')
), standing AS (
    SELECT *, kind = 'deposit' AND debit_account = 'cage:cash' AS is_cash_in FROM moved
    WHERE gaming_day = %(day)s AND kind <> 'reversal'
      AND transfer <> ALL (ARRAY(
          SELECT reference FROM moved WHERE kind = 'reversal' AND reference IS NOT NULL
      ))
)
SELECT customer, max(time) FILTER (WHERE is_cash_in) AS time,
       sum(amount) FILTER (WHERE is_cash_in) AS cash_in,
       coalesce(sum(amount) FILTER (WHERE kind = 'withdrawal'), 0) AS withdrawn,
       max(event) FILTER (WHERE kind IN ('withdrawal', 'cash_out')) = max(event) AS has_left,
       array_agg(ARRAY[table_name, game]) FILTER (WHERE game IS NOT NULL) AS places
FROM standing AS t
LEFT JOIN LATERAL (
    SELECT game FROM changes AS c
    WHERE t.kind = 'buy_in' AND c.table_name = t.table_name AND c.event < t.event
      AND game IS NOT NULL
    ORDER BY c.table_name DESC, c.event DESC LIMIT 1
) AS played ON true
GROUP BY customer HAVING sum(amount) FILTER (WHERE is_cash_in) >= %(large)s;

-- name: shoes
SELECT table_name, shoe, reuses
FROM (
    SELECT DISTINCT o.table_name, o.shoe
    FROM coup_endings AS e, LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o
    WHERE e.gaming_day = %(day)s AND e.event + 0 <= %(position)s
) AS dealt,
LATERAL (
    SELECT reuses, serial FROM shoe_starts AS s
    WHERE (s.table_name, s.shoe) = (dealt.table_name, dealt.shoe) LIMIT 1
) AS made
WHERE serial IS NOT NULL ORDER BY table_name, shoe;

-- name: shoe
SELECT decks, first_version, last_version FROM shoes
WHERE table_name = %(table)s AND shoe = %(shoe)s AND serial IS NOT NULL;

-- name: cards
SELECT o.coup, o.game, e.time, e.gaming_day, e.version, e.cards
FROM coup_openings AS o, LATERAL (SELECT * FROM coup_endings WHERE coup = o.coup LIMIT 1) AS e
WHERE o.table_name = %(table)s AND o.shoe = %(shoe)s AND e.event <= %(position)s
ORDER BY o.number;

-- name: burns
SELECT event, stream, version, name, body, key_id, tag FROM records
WHERE stream = %(stream)s AND version BETWEEN %(first)s AND coalesce(%(last)s, 9223372036854775807)
  AND name = 'table.card_burned' AND event + 0 <= %(position)s
ORDER BY version;
