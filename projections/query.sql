-- name: game_at
-- The game that a table was playing at an event: one look-up in an index. The view table_games
-- would read all of the table's openings each time.
SELECT rules_set.game FROM table_changes AS rules_set
WHERE rules_set.table_name = {table} AND rules_set.event <= {event} AND rules_set.game IS NOT NULL
ORDER BY rules_set.event DESC LIMIT 1

-- name: table_names
-- Steps from each table's name to the next, so it does not read a table's history.
WITH RECURSIVE found (name) AS (
    SELECT min(table_name) FROM table_changes WHERE game IS NOT NULL
    UNION ALL
    SELECT (SELECT min(table_name) FROM table_changes WHERE game IS NOT NULL AND table_name > name)
    FROM found WHERE name IS NOT NULL
)
SELECT name FROM found WHERE name IS NOT NULL
