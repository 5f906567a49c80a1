-- name: disputes
SELECT d.*, e.note FROM disputes AS d JOIN dispute_entries AS e USING (event)
WHERE (%(dispute)s::text IS NULL OR d.dispute = %(dispute)s)
  AND (%(coup)s::text IS NULL OR d.coup = %(coup)s)
  AND (%(status)s::text IS NULL OR d.status = %(status)s)
  AND event > %(cursor)s
ORDER BY event LIMIT %(limit)s::bigint;

-- name: entries
SELECT * FROM dispute_entries WHERE dispute = %(dispute)s ORDER BY event;
