-- LIMIT 1 in a lateral join, and "+ 0", keep the planner on the narrow index. It would otherwise
-- scan the whole history.

-- name: position
SELECT coalesce(max(event), 0) FROM projection_positions WHERE projection = 'patterns';

-- name: latest_day
SELECT greatest(
    (SELECT gaming_day FROM transfers WHERE event <= %(position)s::bigint ORDER BY event DESC LIMIT 1),
    (SELECT gaming_day FROM coup_endings WHERE event <= %(position)s::bigint ORDER BY event DESC LIMIT 1)
);

-- name: coups
SELECT e.coup, o.table_name, o.banker, o.dealer, (
    SELECT json_agg(json_build_array(customer, spot, stake, net)) FROM wagers WHERE event = e.event
)
FROM coup_endings AS e, LATERAL (SELECT * FROM coup_openings WHERE coup = e.coup LIMIT 1) AS o
WHERE e.gaming_day = %(day)s::date AND e.event + 0 <= %(position)s::bigint AND e.status = 'settled'
ORDER BY e.event + 0;

-- name: openings
SELECT wanted.coup, banker, dealer
FROM unnest(%(coups)s::text[]) AS wanted (coup), LATERAL (
    SELECT banker, dealer FROM coup_openings
    WHERE coup = wanted.coup AND event + 0 <= %(position)s::bigint LIMIT 1
) AS opening;
