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
-- Each hash is in the last run that starts at or before it, or else it is missing.
SELECT wanted.height, wanted.place, CASE WHEN wanted.height = 0
    THEN (
        SELECT CASE WHEN wanted.place < first_leaf + count
            THEN substr(hashes, 32 * (wanted.place - first_leaf)::integer + 1, 32)
        END
        FROM leaf_runs WHERE first_leaf <= wanted.place ORDER BY first_leaf DESC LIMIT 1
    ) ELSE (
        SELECT CASE WHEN wanted.place < first_place + count
            THEN substr(hashes, 32 * (wanted.place - first_place)::integer + 1, 32)
        END
        FROM node_runs WHERE height = wanted.height AND first_place <= wanted.place
        ORDER BY first_place DESC LIMIT 1
    )
END
FROM unnest(%b::integer[], %b::bigint[]) AS wanted (height, place);

-- name: position
SELECT first_event + (%(leaf)s::bigint - first_leaf) FROM (
    SELECT * FROM leaf_runs WHERE first_leaf <= %(leaf)s::bigint ORDER BY first_leaf DESC LIMIT 1
) AS run
WHERE %(leaf)s::bigint < first_leaf + count;

-- name: indexes
SELECT event, first_leaf + (event - first_event)
FROM unnest(%b::bigint[]) AS wanted (event), LATERAL (
    SELECT * FROM leaf_runs WHERE first_event <= event ORDER BY first_event DESC LIMIT 1
) AS run
WHERE event < first_event + count;

-- name: add_leaves
INSERT INTO seal_leaves (epoch, leaf, event, hash)
SELECT %b::integer, * FROM unnest(%b::bigint[], %b::bigint[], %b::bytea[]);

-- name: add_nodes
INSERT INTO seal_nodes (epoch, height, place, hash)
SELECT %b::integer, * FROM unnest(%b::integer[], %b::bigint[], %b::bytea[]);

-- name: add_checkpoint
INSERT INTO seal_checkpoints (epoch, size, event, note) VALUES (%s, %s, %s, %s);

-- name: add_key
INSERT INTO seal_keys (key_id, key) VALUES (%s, %s) ON CONFLICT DO NOTHING;

-- name: keys
SELECT key FROM public_keys ORDER BY key_id, key;
