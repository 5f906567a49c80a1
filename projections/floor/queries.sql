-- name: changes
SELECT c.*, c.table_name AS "table", (
    SELECT rules FROM changes AS earlier
    WHERE c.game IS NOT NULL AND earlier.game IS NOT NULL
      AND earlier.table_name = c.table_name AND earlier.event < c.event
    ORDER BY earlier.event DESC LIMIT 1
) AS earlier_rules, (
    SELECT rules FROM changes AS earlier
    WHERE c.change = 'controls_set' AND earlier.change = 'controls_set' AND earlier.event < c.event
    ORDER BY earlier.event DESC LIMIT 1
) AS earlier_controls
FROM changes AS c
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(table)s::text IS NULL OR table_name = %(table)s)
  AND (%(game)s::text IS NULL OR %(game)s = {game_at(c.table_name, c.event)})
ORDER BY event;
