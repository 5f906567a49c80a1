-- name: add
INSERT INTO seal_cosignatures (epoch, size, witness, note, line) VALUES (%s, %s, %s, %s, %s)
ON CONFLICT DO NOTHING;

-- name: latest
SELECT note || line FROM cosignatures
WHERE witness = %s AND epoch = %s AND size <= %s::bigint ORDER BY size DESC LIMIT 1;

-- name: covering
-- The first and the last few checkpoints from a size on, each with all its cosignatures.
SELECT note || string_agg(line, '' ORDER BY witness) FROM cosignatures
WHERE epoch = %(epoch)s AND size IN (
    (SELECT DISTINCT size FROM cosignatures WHERE epoch = %(epoch)s AND size >= %(size)s::bigint
     ORDER BY size LIMIT %(most)s)
    UNION
    (SELECT DISTINCT size FROM cosignatures WHERE epoch = %(epoch)s AND size >= %(size)s::bigint
     ORDER BY size DESC LIMIT %(most)s)
)
GROUP BY size, note ORDER BY size;

-- name: sizes_from
(SELECT size FROM checkpoints
 WHERE epoch = %(epoch)s AND size >= %(first)s::bigint
 ORDER BY size LIMIT %(most)s)
UNION
(SELECT size FROM checkpoints
 WHERE epoch = %(epoch)s AND size >= %(first)s::bigint
 ORDER BY size DESC LIMIT %(most)s)
ORDER BY size;

-- name: latest_age
SELECT extract(epoch FROM clock_timestamp() - time)::float8 FROM checkpoints
ORDER BY epoch DESC, size DESC LIMIT 1;
