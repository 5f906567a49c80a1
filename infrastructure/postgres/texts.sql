-- name: insert
INSERT INTO texts (hash, salt, kind, subject, content)
SELECT unnest(%b::text[]), unnest(%b::bytea[]), unnest(%b::text[]), unnest(%b::text[]),
       unnest(%b::text[]);

-- name: notes
SELECT hash, salt, kind, subject, content FROM notes WHERE hash = ANY (%s);

-- name: text
SELECT hash, salt, kind, subject, content FROM texts WHERE hash = %s;

-- name: persons
SELECT hash, salt, kind, subject, content FROM texts
WHERE kind IN ('identity', 'identity_kept', 'identity_listed')
  AND (%(subjects)s::text[] IS NULL OR subject = ANY (%(subjects)s::text[]))
ORDER BY id;

-- name: listed
SELECT hash, salt, kind, subject, content FROM texts WHERE kind = 'identity_listed' ORDER BY id;

-- name: persons_sharing
-- These indexes keep no statistics, so the planner would guess that a scan is cheaper.
-- OFFSET 0 keeps each look-up a probe of its index.
WITH person AS NOT MATERIALIZED (
    SELECT id, hash, salt, kind, subject, content FROM texts
    WHERE kind IN ('identity', 'identity_kept', 'identity_listed')
)
SELECT hash, salt, kind, subject, content FROM (
    SELECT found.* FROM unnest(%(born)s::text[]) AS wanted (born), LATERAL (
        SELECT * FROM person WHERE content::jsonb ->> 'birth_date' = wanted.born OFFSET 0
    ) AS found
    UNION
    SELECT found.* FROM (
        SELECT DISTINCT right(regexp_replace(document, '[^0-9]', '', 'g'), 6)
        FROM unnest(%(documents)s::text[]) AS document
    ) AS wanted (digits), LATERAL (
        SELECT * FROM person
        WHERE right(regexp_replace(content::jsonb ->> 'document', '[^0-9]', '', 'g'), 6)
              = wanted.digits
        OFFSET 0
    ) AS found
    UNION
    SELECT found.* FROM unnest(%(numbers)s::text[]) AS wanted (number), LATERAL (
        SELECT * FROM person
        WHERE comparable(content::jsonb ->> 'patron_number') = comparable(wanted.number) OFFSET 0
    ) AS found
) AS sharing ORDER BY id;

-- name: identities
SELECT DISTINCT ON (length(subject), subject) hash, salt, kind, subject, content FROM texts
WHERE kind = 'identity' AND (%(customers)s::text[] IS NULL OR subject = ANY (%(customers)s))
ORDER BY length(subject), subject, id DESC;

-- name: staff_names
SELECT hash, salt, kind, subject, content FROM notes WHERE kind = 'staff_name'
ORDER BY length(subject), subject;

-- name: about
SELECT hash FROM texts WHERE subject = %s AND kind <> 'staff_name' ORDER BY id;

-- name: erase
DELETE FROM texts WHERE hash = ANY (%s);

-- name: shows_identities
SELECT coalesce(has_table_privilege(to_regclass('texts'), 'SELECT'), false);
