-- name: at_positions
SELECT {row} FROM records WHERE event = ANY (%s::bigint[]) ORDER BY event;
