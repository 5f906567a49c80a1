-- name: entries
SELECT {row} FROM records WHERE stream >= 'exclusion:' AND stream < 'exclusion;'
ORDER BY stream, version;

-- name: streams
SELECT {row} FROM records WHERE stream = ANY (%s::text[]) ORDER BY stream, version;

-- name: ever_excluded
SELECT DISTINCT substr(stream, 9) FROM records
WHERE stream = ANY (%s::text[]) AND name = 'account.excluded';

-- name: may_be_due
-- A pattern and not JSON, which would fail on a damaged body.
SELECT DISTINCT substr(stream, 11) FROM records
WHERE stream >= 'exclusion:' AND stream < 'exclusion;' AND (
    name = 'exclusion.removal_proposed'
    OR substring(encode(body, 'escape') FROM '"ends":"([0-9-]+)"') COLLATE "C" <= %s
);

-- name: waiting_matches
SELECT * FROM (
    SELECT DISTINCT ON (stream) {row} FROM records
    WHERE stream >= 'match:' AND stream < 'match;' ORDER BY stream, version DESC
) AS latest WHERE name = 'match.found' ORDER BY event;

-- name: between
SELECT {row} FROM records
WHERE stream = %s AND event BETWEEN %s::bigint AND %s::bigint AND name = ANY (%s::text[])
ORDER BY version;
