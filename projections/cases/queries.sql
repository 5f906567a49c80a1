-- name: corrections
SELECT * FROM corrections
WHERE (%(correction)s::text IS NULL OR correction = %(correction)s)
  AND (%(subject)s::text IS NULL OR subject = %(subject)s)
  AND (%(dispute)s::text IS NULL OR dispute = %(dispute)s)
  AND (%(status)s::text IS NULL OR status = %(status)s)
  AND event > %(cursor)s
ORDER BY event LIMIT %(limit)s::bigint;

-- name: subjects_with_undos
SELECT DISTINCT subject FROM correction_entries WHERE action = 'undo' AND subject = ANY (%(among)s);

-- name: adjustments_about
SELECT correction FROM corrections
WHERE action = 'adjust' AND status = 'approved'
  AND dispute IN (SELECT dispute FROM dispute_coups WHERE coup = %(coup)s);

-- name: voids
WITH found AS (
    SELECT decided_event AS event, decided AS time, gaming_day, action, status, correction,
           CASE WHEN subject LIKE '%%-%%' THEN split_part(subject, '-', 1)
                WHEN reverses NOT LIKE 'cage.%%' THEN subject
                WHEN action = 'undo' AND changes::jsonb @> '[{"party": "house:vault"}]'
                THEN subject END AS table_name,
           CASE WHEN subject LIKE '%%-%%-%%' THEN subject END AS coup, reverses, dispute,
           requested_by, decided_by, reason, changes::jsonb,
           coalesce((
               SELECT first_event FROM coups
               WHERE coup = subject OR coup = subject || '-1' LIMIT 1
           ), event) AS played
    -- The action of a command that waited for a second person is its dotted name.
    FROM corrections WHERE status <> 'pending' AND strpos(action, '.') = 0
    UNION ALL
    SELECT v.event, v.time, v.gaming_day, 'void_open', cause, NULL, table_name, v.coup, NULL, NULL,
           actor, NULL, reason, (
               SELECT coalesce(jsonb_agg(jsonb_build_object('party', customer, 'amount', 0)), '[]')
               FROM coup_endings AS e JOIN wagers USING (event) WHERE e.coup = v.coup
           ), v.event
    FROM voids AS v
)
SELECT found.*, table_name AS "table" FROM found
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(table)s::text IS NULL OR table_name = %(table)s)
  AND (%(customer)s::text IS NULL
       OR changes @> jsonb_build_array(jsonb_build_object('party', %(customer)s::text)))
  AND (%(game)s::text IS NULL OR %(game)s = {game_at(found.table_name, found.played)})
ORDER BY event;

-- name: access
SELECT * FROM access_log
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
ORDER BY event;
