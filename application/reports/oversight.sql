-- name: voids
WITH found AS (
    SELECT decided_event AS event, decided AS time, gaming_day, action, status, correction,
           CASE WHEN subject LIKE '%%-%%' THEN split_part(subject, '-', 1) END AS table_name,
           CASE WHEN action IN ('void', 'resettle') THEN subject END AS coup, reverses, dispute,
           requested_by, decided_by, reason, changes::jsonb,
           coalesce((
               SELECT first_event FROM coups
               WHERE coup = subject OR coup = subject || '-1' LIMIT 1
           ), event) AS played
    FROM corrections WHERE status <> 'pending'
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
  AND (%(game)s::text IS NULL OR %(game)s = (
      SELECT g.game FROM table_changes AS g
      WHERE g.table_name = found.table_name AND g.event <= played AND g.game IS NOT NULL
      ORDER BY g.event DESC LIMIT 1
  ))
ORDER BY event;

-- name: changes
SELECT c.*, c.table_name AS "table", (
    SELECT rules FROM changes AS earlier
    WHERE c.game IS NOT NULL AND earlier.game IS NOT NULL
      AND earlier.table_name = c.table_name AND earlier.event < c.event
    ORDER BY earlier.event DESC LIMIT 1
) AS earlier_rules
FROM changes AS c
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(table)s::text IS NULL OR table_name = %(table)s)
  AND (%(game)s::text IS NULL OR %(game)s = (
      SELECT g.game FROM table_changes AS g
      WHERE g.table_name = c.table_name AND g.event <= c.event AND g.game IS NOT NULL
      ORDER BY g.event DESC LIMIT 1
  ))
ORDER BY event;
