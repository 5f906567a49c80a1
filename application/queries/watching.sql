-- name: changed
SELECT substr(stream, 7) AS name, bool_or(name = %s) AS timed FROM records
WHERE event > %s::bigint AND event <= %s::bigint AND split_part(stream, ':', 1) = 'table'
GROUP BY stream;
