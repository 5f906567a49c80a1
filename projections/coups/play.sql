-- LIMIT 1 in a lateral join, and "+ 0", keep the planner on the narrow index. It would otherwise
-- scan the whole history.

-- name: staked
WITH staked AS NOT MATERIALIZED (
    SELECT e.event, e.coup, o.table_name, o.game, e.time, e.gaming_day, o.banker, o.dealer,
           o.rules_version, w.stakes
    FROM coup_endings AS e,
    LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o,
    LATERAL (
        SELECT json_agg(json_build_array(customer, spot, stake, net)) AS stakes
        FROM wagers WHERE event = e.event
    ) AS w
    WHERE e.event + 0 <= %(position)s AND e.status = 'settled' AND w.stakes IS NOT NULL
)

-- name: staked_coups
SELECT * FROM staked WHERE gaming_day = %(day)s ORDER BY event + 0;

-- name: named_coups
SELECT found.* FROM unnest(%(coups)s::text[]) AS wanted (coup),
LATERAL (SELECT * FROM staked WHERE coup = wanted.coup LIMIT 1) AS found
ORDER BY event;

-- name: late_bets
SELECT m.customer, m.coup, o.table_name, o.game, min(m.time) AS time
FROM coup_moments AS m, LATERAL (SELECT * FROM coup_openings WHERE coup = m.coup LIMIT 1) AS o
WHERE m.gaming_day = %(day)s AND m.event + 0 <= %(position)s
  AND m.moment = 'bet_refused' AND m.code = 'betting_closed'
GROUP BY 1, 2, 3, 4 ORDER BY min(m.event);

-- name: stakes_by_spot
SELECT o.table_name, o.rules_version, w.spot, sum(w.stake) AS stakes
FROM coup_endings AS e JOIN coup_openings AS o USING (coup) JOIN wagers AS w ON w.event = e.event
WHERE e.gaming_day = %(day)s AND e.event <= %(position)s AND e.status = 'settled'
  AND (%(table)s::text IS NULL OR o.table_name = %(table)s)
GROUP BY 1, 2, 3;

-- name: ended_in_shoe
SELECT o.coup, o.game, e.time, e.gaming_day, e.version, e.cards
FROM coup_openings AS o, LATERAL (SELECT * FROM coup_endings WHERE coup = o.coup LIMIT 1) AS e
WHERE o.table_name = %(table)s AND o.shoe = %(shoe)s AND e.event <= %(position)s
ORDER BY o.number;

-- name: coups_of_shoe
SELECT coup, number, time, game, status, cards, totals, results FROM coups
WHERE table_name = %(table)s AND shoe = %(shoe)s ORDER BY number;
