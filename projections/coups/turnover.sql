-- name: settled_coups
-- LIMIT 1 in a lateral join, and "+ 0", keep the planner on the index of days.
SELECT e.gaming_day, e.time, o.table_name AS "table", o.game, e.coup, o.banker,
       w.wagers, w.turnover,
       e.levy + CASE o.banker WHEN 'house' THEN e.bank_after - e.bank_before ELSE 0 END AS win
FROM coup_endings AS e,
LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o,
LATERAL (
    SELECT count(*) AS wagers, coalesce(sum(stake), 0) AS turnover FROM wagers WHERE event = e.event
) AS w
WHERE e.gaming_day BETWEEN %(first_day)s AND %(last_day)s AND e.event + 0 <= %(position)s
  AND e.status = 'settled'
  AND (%(table)s::text IS NULL OR o.table_name = %(table)s)
  AND (%(game)s::text IS NULL OR o.game = %(game)s)
ORDER BY e.event + 0;
