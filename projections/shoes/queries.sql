-- name: shoe
SELECT decks, serial, first_version, last_version, (
    SELECT max(shoe) FROM shoe_starts WHERE table_name = %(table)s
) AS latest
FROM shoes WHERE table_name = %(table)s AND shoe = %(shoe)s;

-- name: stretches
-- Each unbroken stretch of the wanted events, so that the bets between them need not be read.
SELECT min(version) AS first_version, max(version) AS last_version FROM (
    SELECT version, version - row_number() OVER (ORDER BY version) AS stretch FROM records
    WHERE stream = %(stream)s AND version BETWEEN %(first)s AND %(last)s AND name = ANY (%(names)s)
) AS wanted GROUP BY stretch ORDER BY 1;

-- name: physical_shoes
-- LIMIT 1 in a lateral join, and "+ 0", keep the planner on the narrow index. It would otherwise
-- scan the whole history.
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

-- name: burns
SELECT version FROM records
WHERE stream = %(stream)s AND version BETWEEN %(first)s AND coalesce(%(last)s, 9223372036854775807)
  AND name = 'table.card_burned' AND event + 0 <= %(position)s
ORDER BY version;
