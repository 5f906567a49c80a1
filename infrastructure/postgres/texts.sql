-- name: insert
INSERT INTO texts (hash, salt, kind, subject, content)
SELECT unnest(%b::text[]), unnest(%b::bytea[]), unnest(%b::text[]), unnest(%b::text[]),
       unnest(%b::text[]);

-- name: notes
SELECT hash, salt, kind, subject, content FROM notes WHERE hash = ANY (%s);

-- name: text
SELECT hash, salt, kind, subject, content FROM texts WHERE hash = %s;

-- name: twin
SELECT subject,
       CASE WHEN comparable(content::jsonb ->> 'patron_number') = comparable(%(number)s)
            THEN 'patron number' ELSE 'ID document' END AS shared
FROM texts
WHERE kind = 'identity' AND subject <> %(customer)s
  -- Current details only, or a number keyed in error could never go to its owner.
  AND NOT EXISTS (
      SELECT FROM texts AS later
      WHERE later.subject = texts.subject AND later.kind = 'identity' AND later.id > texts.id
  )
  AND (comparable(content::jsonb ->> 'patron_number') = comparable(%(number)s)
       OR comparable(content::jsonb ->> 'document') = comparable(%(document)s))
LIMIT 1;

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
