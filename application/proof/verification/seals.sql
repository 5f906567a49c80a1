-- name: checkpoints
-- Python has no time for infinity, which is stood in for by one as plainly wrong.
SELECT epoch, size, least(greatest(time, '1000-01-01'), '9000-01-01'), note
FROM checkpoints WHERE epoch = %(epoch)s AND size > %(after)s::bigint ORDER BY size LIMIT 16;

-- name: time_before
SELECT least(greatest(time, '1000-01-01'), '9000-01-01')
FROM checkpoints WHERE epoch = %(epoch)s AND size <= %(after)s::bigint ORDER BY size DESC LIMIT 1;

-- name: leaves
SELECT event, leaf, hash FROM leaves WHERE event > %s::bigint AND event <= %s::bigint;

-- name: first_leaf_after
SELECT event FROM leaves WHERE event > %s::bigint ORDER BY event LIMIT 1;

-- name: digest
SELECT sha256(string_agg(int8send(event) || int8send(leaf) || hash, '' ORDER BY event))
FROM leaves WHERE event > %s::bigint AND event <= %s::bigint;
