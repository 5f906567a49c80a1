-- name: earlier_sizes
-- The first checkpoints that cover each of these leaves, and the last before the pack's own.
SELECT found.size FROM unnest(%(leaves)s::bigint[]) AS wanted (leaf), LATERAL (
    SELECT size FROM checkpoints
    WHERE epoch = %(epoch)s AND size > wanted.leaf AND size < %(size)s::bigint
    ORDER BY size LIMIT %(most)s
) AS found
UNION (
    SELECT size FROM checkpoints WHERE epoch = %(epoch)s AND size < %(size)s::bigint
    ORDER BY size DESC LIMIT %(most)s
)
ORDER BY size;
