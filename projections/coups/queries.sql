-- name: coups
SELECT c.*, (
    SELECT json_agg(json_build_array(customer, spot, stake, net) ORDER BY place)
    FROM wagers WHERE event = c.last_event
) AS wagers
FROM (
    SELECT * FROM coups WHERE {conditions} ORDER BY first_event {direction} LIMIT %(limit)s::bigint
) AS c
ORDER BY first_event {direction};

-- name: where_table
table_name = %(table)s

-- name: where_shoe
shoe = %(shoe)s

-- name: where_game
game = %(game)s

-- name: where_status
status = %(status)s

-- name: where_void
-- Void at the table, or left void by its latest correction.
(status = 'void' OR status = 'corrected' AND 'voided' = (
    SELECT mark FROM coup_marks AS k WHERE k.coup = coups.coup AND mark IN ('voided', 'stands')
    ORDER BY event + 0 DESC LIMIT 1
))

-- name: where_banco_call
EXISTS (SELECT FROM coup_marks AS k WHERE k.coup = coups.coup AND mark = 'banco_call')

-- name: where_cut_stake
EXISTS (SELECT FROM coup_marks AS k WHERE k.coup = coups.coup AND mark = 'cut_stake')

-- name: where_refused_bet
-- A customer always searches as themselves, and must not learn of another's refusal.
EXISTS (
    SELECT FROM coup_moments AS m WHERE m.coup = coups.coup AND moment = 'bet_refused'
      AND (%(customer)s::text IS NULL OR m.customer = %(customer)s)
)

-- name: where_dealer
dealer = %(dealer)s

-- name: where_after
first_event > %(after)s

-- name: where_before
first_event < %(before)s

-- name: where_customer
coup IN (
    SELECT coup FROM transfers WHERE customer = %(customer)s
    UNION SELECT coup FROM wagers WHERE customer = %(customer)s
    -- A refused bet counts only if the customer was at the table during the coup that it names.
    UNION SELECT coup FROM coup_moments AS m WHERE customer = %(customer)s AND EXISTS (
        SELECT FROM coup_openings AS o LEFT JOIN coup_endings AS e USING (coup),
            json_to_recordset(%(visits)s::json) AS v (table_name text, came bigint, went bigint)
        WHERE o.coup = m.coup AND v.table_name = o.table_name
          AND (e.event IS NULL OR came < e.event) AND (went IS NULL OR went > o.event)
    )
    UNION SELECT coup FROM coup_openings WHERE banker = %(customer)s AND banker <> 'house'
)

-- name: where_amount
EXISTS (
    SELECT FROM wagers AS w WHERE w.event = last_event AND %(amount)s IN (stake, abs(net))
    UNION ALL SELECT FROM transfers AS t WHERE t.coup = coups.coup AND amount = %(amount)s
    UNION ALL SELECT FROM coup_marks AS k, json_array_elements_text(k.nets) AS net
    WHERE k.coup = coups.coup AND mark = 'stands' AND abs(net::bigint) = %(amount)s
)

-- name: where_first_day
-- The view's day and time come from two tables, so an index on the moments narrows them first.
gaming_day BETWEEN %(first_day)s AND %(last_day)s AND coup IN (
    SELECT coup FROM coup_moments WHERE gaming_day BETWEEN %(first_day)s AND %(last_day)s
)

-- name: where_day
-- One day's coups are listed first, or the planner would walk the whole history in order.
gaming_day = %(day)s
AND coup = ANY (ARRAY(SELECT coup FROM coup_moments WHERE gaming_day = %(day)s))

-- name: where_instants
coup = ANY (ARRAY(
    SELECT m.coup FROM unnest(%(instants)s::timestamptz[]) AS wanted (time)
    JOIN coup_moments AS m ON m.time BETWEEN wanted.time - %(margin)s AND wanted.time + %(margin)s
    WHERE m.moment IN ('opened', 'closed')
))

-- name: days
SELECT min(gaming_day), max(gaming_day) FROM coup_moments;

-- name: locate
SELECT c.table_name, c.first_version, c.last_version, s.last_version AS retired_version,
       ARRAY(
           SELECT version FROM coup_moments AS m
           WHERE m.coup = c.coup AND moment IN ('bet_refused', 'result_differed') ORDER BY version
       ) AS refusals
FROM coups AS c LEFT JOIN shoes AS s USING (table_name, shoe) WHERE c.coup = %s;

-- name: opening_by_version
SELECT version FROM coup_openings WHERE table_name = %(table)s AND version <= %(version)s::bigint
ORDER BY table_name DESC, version DESC LIMIT 1;

-- name: opening_by_time
SELECT version FROM coup_openings WHERE table_name = %(table)s AND time <= %(time)s
ORDER BY table_name DESC, time DESC LIMIT 1;

-- name: timers_changed
-- Closing a table turns its timers off.
SELECT version FROM table_changes
WHERE table_name = %(table)s AND change IN ('timers_set', 'closed') AND version < %(version)s
ORDER BY table_name DESC, version DESC LIMIT 1;
