-- name: names
-- Steps from each stream to the next, so it does not read a table's history.
WITH RECURSIVE found (stream) AS (
    SELECT min(stream) FROM records WHERE stream > 'table:'
    UNION ALL
    SELECT (SELECT min(stream) FROM records WHERE stream > found.stream) FROM found
    WHERE found.stream LIKE 'table:%'
)
SELECT substr(stream, 7),
       (SELECT event FROM records WHERE stream = found.stream ORDER BY version LIMIT 1)
FROM found WHERE stream LIKE 'table:%' ORDER BY length(stream), stream;
