-- name: sources
-- This goes before each statement below. Every source stops at the report's position.
WITH held AS NOT MATERIALIZED (
    SELECT s.event, s.table_name, s.tenure, s.game, s.banker, s.seat, s.acquired_by,
           s.time AS started, s.gaming_day AS first_day, e.time AS ended, e.gaming_day AS last_day,
           e.ended_by, e.closing AS taken_back, coalesce(e.event, %(position)s) AS last_event,
           'bank:' || s.table_name || ':' || s.tenure AS account
    FROM tenure_starts AS s
    LEFT JOIN tenure_ends AS e
        ON (e.table_name, e.tenure) = (s.table_name, s.tenure) AND e.event <= %(position)s
    WHERE s.event <= %(position)s
), settled AS NOT MATERIALIZED (
    SELECT e.event, o.event AS first_event, o.table_name, o.game, o.tenure, o.banker, o.coup,
           e.bank_before, e.levy, e.bank_after,
           greatest(e.bank_after - e.bank_before + e.levy, 0) AS won,
           greatest(e.bank_before - e.bank_after - e.levy, 0) AS lost
    FROM coup_openings AS o JOIN coup_endings AS e USING (coup)
    WHERE e.status = 'settled' AND e.event <= %(position)s
), history AS NOT MATERIALIZED (
    SELECT c.*, m.time, m.gaming_day
    FROM settled AS c JOIN coup_moments AS m ON m.coup = c.coup AND m.moment = 'closed'
), offers AS NOT MATERIALIZED (
    -- An offer or a bid shows as its answer, or as itself where it has none.
    SELECT o.event, o.table_name, o.time, o.gaming_day, o.terms, o.seat, o.customer, o.amount,
           o.open_bank, taker.tenure, taker.banker,
           {game_at(o.table_name, o.event)} AS game,
           CASE WHEN o.step NOT IN ('offered', 'bid') THEN o.step
                WHEN answer.step IS NULL THEN 'pending' ELSE 'lapsed' END AS outcome,
           CASE answer.step WHEN 'table_closed' THEN 'table_closed' WHEN 'lapsed' THEN 'shoe_ended'
                ELSE o.reason END AS reason
    FROM offer_steps AS o
    LEFT JOIN LATERAL (
        SELECT a.step FROM offer_steps AS a
        WHERE o.step IN ('offered', 'bid') AND a.table_name = o.table_name AND a.step <> 'bid'
          AND a.event > o.event AND a.event <= %(position)s
        ORDER BY a.event LIMIT 1
    ) AS answer ON true
    LEFT JOIN LATERAL (
        -- A refill is about the running tenure; all else about the next, unless the table closes.
        SELECT s.tenure, s.banker FROM tenure_starts AS s
        WHERE s.table_name = o.table_name AND s.event <= %(position)s
          AND s.tenure = coalesce(o.tenure, (
              SELECT p.tenure + (o.terms <> 'refill')::integer FROM tenure_starts AS p
              WHERE p.table_name = o.table_name AND p.event < o.event ORDER BY p.event DESC LIMIT 1
          ), 1)
          AND NOT EXISTS (
              SELECT FROM offer_steps AS c
              WHERE c.table_name = o.table_name AND c.step = 'table_closed'
                AND c.event BETWEEN o.event AND s.event
          )
        LIMIT 1
    ) AS taker ON true
    WHERE o.event <= %(position)s AND o.step NOT IN ('lapsed', 'table_closed')
      AND (answer.step IS NULL OR answer.step IN ('lapsed', 'table_closed'))
), holders AS NOT MATERIALIZED (
    SELECT h.event, h.table_name, o.game, o.tenure, o.banker, h.customer, h.seat, h.coup, h.time,
           r.time AS released, coalesce(h.reason, r.reason) AS reason, h.gaming_day AS first_day,
           CASE h.step WHEN 'taken' THEN r.gaming_day ELSE h.gaming_day END AS last_day,
           CASE h.step WHEN 'taken' THEN 'held' ELSE 'skipped' END AS outcome,
           (
               SELECT count(*) FROM settled AS c
               WHERE h.step = 'taken' AND (c.table_name, c.tenure) = (o.table_name, o.tenure)
                 AND c.first_event BETWEEN o.event AND coalesce(r.event, %(position)s)
                 AND c.event <= coalesce(r.event, %(position)s)
           ) AS coups
    FROM holding_steps AS h
    CROSS JOIN LATERAL (SELECT * FROM coup_openings WHERE coup = h.coup LIMIT 1) AS o
    LEFT JOIN LATERAL (
        SELECT * FROM holding_steps AS r
        WHERE h.step = 'taken' AND r.table_name = h.table_name AND r.step = 'released'
          AND r.event > h.event AND r.event <= %(position)s
        ORDER BY r.event LIMIT 1
    ) AS r ON true
    WHERE h.event <= %(position)s
)

-- name: filters
(%(table)s::text IS NULL OR table_name = %(table)s)
AND (%(game)s::text IS NULL OR game = %(game)s)
AND (%(banker)s::text IS NULL OR banker = %(banker)s)

-- name: rotation
SELECT t.*, t.table_name AS "table",
       coalesce(at_rest.coups, 0) AS coups, coalesce(at_rest.won, 0) AS won,
       coalesce(at_rest.lost, 0) AS lost, coalesce(at_rest.levy, 0) AS levy,
       coalesce(at_rest.opening, 0) AS opening, coalesce(at_rest.added, 0) AS added,
       coalesce(at_rest.withdrawn, 0) AS withdrawn,
       passed.latest AS passed_over, passed.count AS passed_count,
       coalesce(t.taken_back, (
           -- A follower's batch can end inside a settlement, whose transfers do not count yet.
           SELECT balance FROM (
               (SELECT event, debit_balance AS balance FROM transfers
                WHERE debit_account = t.account AND event <= at_rest.event
                ORDER BY debit_account DESC, event DESC LIMIT 1)
               UNION ALL
               (SELECT event, credit_balance FROM transfers
                WHERE credit_account = t.account AND event <= at_rest.event
                ORDER BY credit_account DESC, event DESC LIMIT 1)
           ) AS latest ORDER BY event DESC LIMIT 1
       ), 0) AS closing,
       (SELECT json_agg(d ORDER BY event) FROM (
           SELECT * FROM offers
           WHERE (table_name, tenure) = (t.table_name, t.tenure)
             AND event BETWEEN earlier.event AND t.last_event
           ORDER BY event DESC LIMIT %(detail)s
       ) AS d) AS offers,
       (SELECT json_agg(d ORDER BY event) FROM (
           SELECT * FROM history WHERE (table_name, tenure) = (t.table_name, t.tenure)
           ORDER BY first_event DESC LIMIT %(detail)s
       ) AS d) AS bank_by_coup,
       (SELECT json_agg(d ORDER BY event) FROM (
           SELECT * FROM holders
           WHERE table_name = t.table_name AND event BETWEEN t.event AND t.last_event
           ORDER BY event DESC LIMIT %(detail)s
       ) AS d) AS shoe_holders
FROM (
    SELECT held.* FROM (
        -- Each table's last tenure from before the period, and then those that began in it.
        SELECT last_before.event FROM {table_names} AS tables, LATERAL (
            SELECT event FROM tenure_starts WHERE table_name = name AND event < %(start)s
              AND event <= %(position)s
            ORDER BY table_name DESC, event DESC LIMIT 1
        ) AS last_before
        WHERE last_before.event > %(after)s
        UNION ALL (
            SELECT event FROM tenure_starts
            WHERE event BETWEEN %(start)s AND %(end)s AND event > %(after)s
              AND {filters} AND (%(customer)s::text IS NULL OR banker = %(customer)s)
            ORDER BY event LIMIT %(page)s
        )
    ) AS wanted, LATERAL (SELECT * FROM held WHERE held.event = wanted.event LIMIT 1) AS held
    WHERE {filters} AND (%(customer)s::text IS NULL OR banker = %(customer)s)
      AND first_day <= %(last_day)s AND (last_day IS NULL OR last_day >= %(first_day)s)
    ORDER BY held.event LIMIT %(page)s
) AS t
LEFT JOIN LATERAL (
    SELECT * FROM tenure_totals WHERE account = t.account AND event <= %(position)s
    ORDER BY account DESC, event DESC LIMIT 1
) AS at_rest ON true,
LATERAL (
    SELECT coalesce(max(event), 0) AS event FROM tenure_starts
    WHERE (table_name, tenure) = (t.table_name, t.tenure - 1)
) AS earlier,
LATERAL (
    SELECT count(*), (
        array_agg(customer || ' ' || coalesce(reason, outcome) ORDER BY event DESC)
    )[1:%(named)s] AS latest
    FROM offers
    WHERE (table_name, tenure) = (t.table_name, t.tenure)
      AND event BETWEEN earlier.event AND t.event
      AND customer IS NOT NULL AND outcome IN ('declined', 'skipped')
) AS passed
ORDER BY t.event;

-- name: offers
-- Here and below, "+ 0" keeps the planner from walking the whole history in order.
SELECT *, table_name AS "table" FROM offers
WHERE {filters} AND (%(customer)s::text IS NULL OR customer = %(customer)s)
  AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
ORDER BY event + 0;

-- name: bank_history
SELECT *, table_name AS "table" FROM history
WHERE {filters} AND (%(customer)s::text IS NULL OR banker = %(customer)s)
  AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
ORDER BY event + 0;

-- name: shoe_holders
-- From each table's last release before the period, since whoever took the shoe next may hold it.
SELECT found.*, table_name AS "table" FROM (
    SELECT name FROM {table_names} AS every_table
    WHERE name = (SELECT min(table_name) FROM holding_steps WHERE table_name >= name) OFFSET 0
) AS tables, LATERAL (
    SELECT coalesce((
        SELECT event FROM holding_steps
        WHERE table_name = name AND step = 'released' AND event < %(start)s
          AND event <= %(position)s
        ORDER BY table_name DESC, event DESC LIMIT 1
    ), 0) AS event
) AS last_release, LATERAL (
    SELECT * FROM holders
    WHERE table_name = name AND event > last_release.event AND event <= %(end)s OFFSET 0
) AS found
WHERE {filters} AND (%(customer)s::text IS NULL OR customer = %(customer)s)
  AND first_day <= %(last_day)s AND (last_day IS NULL OR last_day >= %(first_day)s)
ORDER BY found.event;

-- name: span
-- The first and last events between which a view's rows are those of the period.
SELECT coalesce((
           SELECT event FROM {view} WHERE gaming_day >= %(first_day)s
           ORDER BY gaming_day, event LIMIT 1
       ), %(position)s + 1) AS start,
       least(%(position)s, (
           SELECT event - 1 FROM {view} WHERE gaming_day > %(last_day)s
           ORDER BY gaming_day, event LIMIT 1
       )) AS end;
