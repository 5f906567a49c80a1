-- name: last_signatures
SELECT DISTINCT ON (stream) split_part(stream, ':', 2), name FROM records AS r
WHERE stream BETWEEN 'audit:' AND 'audit;'
  AND name IN ('audit.prepared', 'audit.withdrawn', 'audit.signed')
  AND NOT EXISTS (SELECT FROM records WHERE stream = 'quarantine:' || r.event)
ORDER BY stream, version DESC;

-- name: covering_checkpoint
-- The first of each epoch that is long enough. An epoch begins when a loss of history is recorded.
SELECT note FROM generate_series(1, (SELECT max(epoch) FROM checkpoints)) AS each_epoch,
LATERAL (
    SELECT note FROM checkpoints WHERE epoch = each_epoch AND size >= %(size)s ORDER BY size LIMIT 1
) AS first_long_enough
ORDER BY each_epoch LIMIT 1;
