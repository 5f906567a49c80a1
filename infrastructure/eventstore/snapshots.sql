-- name: get
SELECT version, state, key_id, tag FROM snapshots
WHERE stream = %s AND layout = %s AND version <= %s::bigint
  -- One that is ahead of the log would show a state that no event supports.
  AND (SELECT true FROM records AS r
       WHERE r.stream = snapshots.stream AND r.version = snapshots.version);

-- name: put
INSERT INTO snapshots (stream, version, layout, state, key_id, tag) VALUES (%s, %s, %s, %s, %s, %s)
ON CONFLICT (stream) DO UPDATE
SET version = excluded.version, layout = excluded.layout, state = excluded.state,
    key_id = excluded.key_id, tag = excluded.tag;
