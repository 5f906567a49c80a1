-- name: from_texts
SELECT id, hash, salt, kind, subject, content FROM texts WHERE hash = ANY (%s);

-- name: from_notes
SELECT 0, hash, salt, kind, subject, content FROM notes WHERE hash = ANY (%s);

-- name: unnamed
-- A pattern and not JSON, which would fail on a damaged body.
SELECT kind, subject FROM {source} AS kept
WHERE NOT EXISTS (
    SELECT FROM records
    WHERE name = ANY (%s) AND kept.hash = substring(
        encode(body, 'escape') FROM '"(?:identity|reason|note)":"([0-9a-f]+)"'
    ) COLLATE "C"
)
LIMIT %s;
