-- name: begin
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL lock_timeout = '60s';
SET LOCAL cursor_tuple_fraction = 0.01;

-- name: head
SELECT coalesce(max(event), 0), pg_is_in_recovery() FROM records;

-- name: log
SELECT event, stream, version, name, body, coalesce(key_id, 0), coalesce(tag, ''),
       CASE WHEN isfinite(gaming_day) THEN gaming_day - DATE '0001-01-01' + 1 END
FROM records ORDER BY event;

-- name: log_without_tags
SELECT event, stream, version, name, body, NULL, NULL,
       CASE WHEN isfinite(gaming_day) THEN gaming_day - DATE '0001-01-01' + 1 END
FROM records ORDER BY event;

-- name: history
SELECT event, stream, version, name, body FROM records
WHERE stream = %s AND version BETWEEN %s::bigint AND %s::bigint ORDER BY version;

-- name: streams_with
SELECT DISTINCT stream FROM records WHERE stream >= %s AND stream < %s AND name = %s;

-- name: export
SELECT pg_export_snapshot();
