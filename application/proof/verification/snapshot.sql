-- name: begin
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL lock_timeout = '60s';
SET LOCAL cursor_tuple_fraction = 0.01;

-- name: head
SELECT coalesce(max(event), 0), pg_is_in_recovery() FROM records;

-- name: log
SELECT {row} FROM records WHERE event BETWEEN %s::bigint AND %s::bigint ORDER BY event;

-- name: history
SELECT {row} FROM records
WHERE stream = %s AND version BETWEEN %s::bigint AND %s::bigint ORDER BY version;

-- name: some
SELECT {row} FROM records
WHERE stream = %(stream)s AND version BETWEEN %(first)s::bigint AND %(last)s::bigint
  AND (%(names)s::text[] IS NULL OR name = ANY (%(names)s::text[]))
ORDER BY version;

-- name: versions
SELECT {row} FROM records WHERE stream = %s AND version = ANY (%s::bigint[]) ORDER BY version;

-- name: named
SELECT {row} FROM records
WHERE stream BETWEEN %s AND %s AND name = %s AND position(%s::bytea IN body) > 0
ORDER BY stream, version;

-- name: export
SELECT pg_export_snapshot();

-- name: opening
SELECT version FROM coup_openings WHERE coup = %s;
