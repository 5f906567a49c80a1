-- name: from_texts
SELECT id, hash, salt, kind, subject, content FROM texts WHERE hash = ANY (%s);

-- name: from_notes
SELECT 0, hash, salt, kind, subject, content FROM notes WHERE hash = ANY (%s);

-- name: unnamed
-- A pattern and not JSON, which would fail on a damaged body. EXCEPT and not NOT EXISTS, which the
-- planner may run as a loop over every event for each text.
SELECT kind, subject FROM {source} WHERE hash = ANY (ARRAY(
    SELECT hash FROM {source}
    EXCEPT
    SELECT (regexp_matches(
        encode(body, 'escape'), '"(?:identity|reason|note|details)":"([0-9a-f]+)"', 'g'
    ))[1] COLLATE "C"
    FROM records WHERE name = ANY (%s)
    LIMIT %s
));
