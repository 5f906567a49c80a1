-- name: mispays
-- A mispay that was taken back changes no more. Later steps belong to the one that replaced it.
SELECT m.event, m.time, m.gaming_day, m.table_name AS "table", m.coup, m.customer, m.dealer,
       m.owed, m.paid, latest.status, m.actor AS recorded_by,
       CASE WHEN latest.status <> 'open' THEN latest.actor END AS closed_by,
       latest.reason
FROM mispay_steps AS m, LATERAL (
    SELECT * FROM mispay_steps AS step
    WHERE step.coup = m.coup AND step.customer = m.customer
      AND step.event + 0 BETWEEN m.event AND %(position)s
    ORDER BY CASE WHEN step.status = 'taken_back' THEN step.event END, step.event DESC LIMIT 1
) AS latest
WHERE m.paid IS NOT NULL AND m.event <= %(position)s
  AND m.gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(table)s::text IS NULL OR m.table_name = %(table)s)
  AND (%(customer)s::text IS NULL OR m.customer = %(customer)s)
ORDER BY latest.status <> 'open', m.event;
