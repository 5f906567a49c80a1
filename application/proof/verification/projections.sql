-- name: lines
COPY (
    SELECT * FROM {view} WHERE event > {after}::bigint AND event <= {last}::bigint
    ORDER BY {order} LIMIT {most}
) TO STDOUT;

-- name: next_row
SELECT min(event) FROM {view} WHERE event > %s::bigint;
