-- name: checkpoints
-- Python has no time for infinity, which is stood in for by one as plainly wrong.
SELECT epoch, size, least(greatest(time, '1000-01-01'), '9000-01-01'), note
FROM checkpoints WHERE epoch = %(epoch)s AND size > %(after)s::bigint ORDER BY size LIMIT 16;

-- name: time_before
SELECT least(greatest(time, '1000-01-01'), '9000-01-01')
FROM checkpoints WHERE epoch = %(epoch)s AND size <= %(after)s::bigint ORDER BY size DESC LIMIT 1;

-- name: leaves
-- The view leaves has no index. Its runs have, and none is longer than 62.
SELECT first_event + step, first_leaf + step, substr(hashes, 32 * step + 1, 32)
FROM (VALUES (%s::bigint, %s::bigint)) AS wanted (after, last), leaf_runs,
     generate_series(0, count - 1) AS step
WHERE first_event > after - 62 AND first_event <= last
  AND first_event + step BETWEEN after + 1 AND last;

-- name: first_leaf_after
SELECT greatest(first_event, after + 1) FROM (VALUES (%s::bigint)) AS wanted (after), leaf_runs
WHERE first_event > after - 62 AND first_event > after - (count - 1) ORDER BY first_event LIMIT 1;

-- name: digest
SELECT sha256(string_agg(
    int8send(first_event + step) || int8send(first_leaf + step) || substr(hashes, 32 * step + 1, 32),
    '' ORDER BY first_event + step
))
FROM (VALUES (%s::bigint, %s::bigint)) AS wanted (after, last), leaf_runs,
     generate_series(0, count - 1) AS step
WHERE first_event > after - 62 AND first_event <= last
  AND first_event + step BETWEEN after + 1 AND last;
