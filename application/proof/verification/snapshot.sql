-- name: begin
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL lock_timeout = '60s';
SET LOCAL cursor_tuple_fraction = 0.01;

-- name: head
SELECT coalesce(max(event), 0), pg_is_in_recovery() FROM records;

-- name: log
SELECT {row} FROM records ORDER BY event;

-- name: history
SELECT {row} FROM records
WHERE stream = %s AND version BETWEEN %s::bigint AND %s::bigint ORDER BY version;

-- name: streams_with
SELECT DISTINCT stream FROM records
WHERE stream >= %s AND stream < %s AND name = %s AND event <> ALL (%s::bigint[]);

-- name: export
SELECT pg_export_snapshot();
