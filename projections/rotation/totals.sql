-- name: totals
SELECT latest.* FROM unnest(%(accounts)s::text[]) AS wanted (account), LATERAL (
    SELECT * FROM tenure_totals WHERE account = wanted.account AND event <= %(position)s::bigint
    ORDER BY account DESC, event DESC LIMIT 1
) AS latest;

-- name: banks_of_coups
SELECT wanted.coup, 'bank:' || table_name || ':' || tenure
FROM unnest(%(coups)s::text[]) AS wanted (coup), LATERAL (
    SELECT table_name, tenure FROM coup_openings
    WHERE coup = wanted.coup AND event + 0 <= %(position)s::bigint LIMIT 1
) AS opening;
