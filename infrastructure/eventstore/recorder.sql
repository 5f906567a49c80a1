-- name: append
SELECT restored, stale, day_is_over, server_time, last FROM append(
    %b::text[], %b::bigint[], %b::bigint[], %b::bytea[], %b::bigint,
    %b::date, %b::bigint[], %b::timestamptz, %b::interval,
    %b::text[], %b::bigint[], %b::text[], %b::bytea[], %b::date[], %b::integer[], %b::bytea[]
);

-- name: file
SELECT pg_relation_filenode('events')::bigint;

-- name: lock
SET LOCAL lock_timeout = '30s';
SET LOCAL idle_in_transaction_session_timeout = '30s';
LOCK TABLE gate IN EXCLUSIVE MODE;

-- name: stream
SELECT {row} FROM records
WHERE stream = %s AND version > %s::bigint AND version <= %s::bigint
ORDER BY version LIMIT %s::bigint;

-- name: stream_backwards
SELECT {row} FROM records
WHERE stream = %s AND version > %s::bigint AND version <= %s::bigint
ORDER BY version DESC LIMIT %s::bigint;

-- name: firsts
-- The LIMIT keeps this one index probe a stream, whatever the planner thinks of the table's size.
SELECT found.* FROM unnest(%b::text[]) AS wanted (stream), LATERAL (
    SELECT {row} FROM records
    WHERE stream = wanted.stream ORDER BY version LIMIT 1
) AS found;

-- name: log
SELECT {row} FROM records
WHERE event > %(after)s::bigint AND event <= %(last)s::bigint
  AND (%(names)s::text[] IS NULL OR name = ANY (%(names)s::text[]))
ORDER BY event LIMIT %(limit)s::bigint;

-- name: hole
SELECT later.event, later.stream, later.version
FROM unnest(%b::bigint[], %b::text[], %b::bigint[]) AS later (event, stream, version)
WHERE coalesce((
    SELECT event >= later.event FROM records
    WHERE stream = later.stream AND version = later.version - 1
), true)
ORDER BY later.event LIMIT 1;

-- name: head
SELECT coalesce(max(event), 0) FROM records;

-- name: tail
SELECT {row} FROM records ORDER BY event DESC LIMIT %s;

-- name: streams_of
SELECT {row} FROM records WHERE stream >= %s AND stream < %s ORDER BY event;

-- name: quarantines
SELECT {row} FROM records WHERE stream >= 'quarantine:' AND stream < 'quarantine;';
