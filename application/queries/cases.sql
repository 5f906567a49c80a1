-- name: disputes
SELECT d.*, e.note FROM disputes AS d JOIN dispute_entries AS e USING (event)
WHERE (%(dispute)s::text IS NULL OR d.dispute = %(dispute)s)
  AND (%(coup)s::text IS NULL OR d.coup = %(coup)s)
  AND (%(status)s::text IS NULL OR d.status = %(status)s)
  AND event > %(cursor)s
ORDER BY event LIMIT %(limit)s::bigint;

-- name: entries
SELECT * FROM dispute_entries WHERE dispute = %s ORDER BY event;

-- name: corrections
SELECT * FROM corrections
WHERE (%(correction)s::text IS NULL OR correction = %(correction)s)
  AND (%(subject)s::text IS NULL OR subject = %(subject)s)
  AND (%(dispute)s::text IS NULL OR dispute = %(dispute)s)
  AND (%(status)s::text IS NULL OR status = %(status)s)
  AND event > %(cursor)s
ORDER BY event LIMIT %(limit)s::bigint;
