-- name: next_rows
SELECT event FROM records WHERE event > %s::bigint ORDER BY event LIMIT %s;

-- name: next_named
SELECT version FROM records WHERE stream = %s AND version > %s::bigint AND name = %s
ORDER BY version LIMIT 1;
