-- name: tagged
SELECT {row} FROM records WHERE key_id = %s ORDER BY event LIMIT 20;

-- name: shuffles
SELECT {row} FROM records WHERE name = %s AND position(%s::bytea IN body) > 0
ORDER BY event LIMIT 99;

-- name: published
SELECT key FROM public_keys WHERE key_id = %s;
