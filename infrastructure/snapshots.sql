-- name: get
SELECT version, state, key_id, tag FROM snapshots
WHERE stream = %s AND layout = %s AND version <= %s::bigint;

-- name: put
INSERT INTO snapshots (stream, version, layout, state, key_id, tag) VALUES (%s, %s, %s, %s, %s, %s)
ON CONFLICT (stream) DO UPDATE
SET version = excluded.version, layout = excluded.layout, state = excluded.state,
    key_id = excluded.key_id, tag = excluded.tag;
