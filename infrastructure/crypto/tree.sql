-- name: lock
SET LOCAL lock_timeout = '5min';
SET LOCAL idle_in_transaction_session_timeout = '1min';
LOCK TABLE seal_gate IN EXCLUSIVE MODE;

-- name: beat
UPDATE heartbeat SET beats = beats + 1;

-- name: head
SELECT coalesce(max(event), 0) FROM records;

-- name: losses
SELECT {row} FROM records
WHERE stream = %s AND name = %s AND event <= %s::bigint ORDER BY version DESC;

-- name: latest
SELECT epoch, size, event, note FROM checkpoints ORDER BY epoch DESC, size DESC LIMIT 1;

-- name: hashes
-- The LIMITs keep this to one index probe a hash, whatever the planner thinks of the tables.
SELECT wanted.height, wanted.place, CASE WHEN wanted.height = 0
    THEN (SELECT hash FROM leaves WHERE leaf = wanted.place LIMIT 1)
    ELSE (SELECT hash FROM tree_nodes WHERE height = wanted.height AND place = wanted.place LIMIT 1)
END
FROM unnest(%b::integer[], %b::bigint[]) AS wanted (height, place);

-- name: position
SELECT event FROM leaves WHERE leaf = %s::bigint;

-- name: indexes
SELECT event, leaf FROM leaves WHERE event = ANY (%b::bigint[]);

-- name: add_leaves
INSERT INTO seal_leaves (epoch, leaf, event, hash)
SELECT %b::integer, %b::bigint + number - 1, event, hash
FROM unnest(%b::bigint[], %b::bytea[]) WITH ORDINALITY AS added (event, hash, number);

-- name: add_nodes
INSERT INTO seal_nodes (epoch, height, place, hash)
SELECT %b::integer, * FROM unnest(%b::integer[], %b::bigint[], %b::bytea[]);

-- name: add_checkpoint
INSERT INTO seal_checkpoints (epoch, size, event, note) VALUES (%s, %s, %s, %s);

-- name: add_key
INSERT INTO seal_keys (key_id, key) VALUES (%s, %s) ON CONFLICT DO NOTHING;

-- name: keys
SELECT key FROM public_keys ORDER BY key_id, key;
