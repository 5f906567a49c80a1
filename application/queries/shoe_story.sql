-- name: shoe
SELECT first_version, last_version, (
    SELECT max(shoe) FROM shoes WHERE table_name = %(table)s
) AS latest
FROM shoes WHERE table_name = %(table)s AND shoe = %(shoe)s;

-- name: coups
SELECT coup, number, time, game, status, cards, totals, results FROM coups
WHERE table_name = %(table)s AND shoe = %(shoe)s ORDER BY number;

-- name: stretches
-- Each unbroken stretch of the wanted events, so that the bets between them need not be read.
SELECT min(version), max(version) FROM (
    SELECT version, version - row_number() OVER (ORDER BY version) AS stretch FROM records
    WHERE stream = %(stream)s AND version BETWEEN %(first)s AND %(last)s AND name = ANY (%(names)s)
) AS wanted GROUP BY stretch ORDER BY 1;
