-- name: disputes
SELECT d.*, e.note,
       ARRAY(SELECT coup FROM dispute_coups WHERE dispute = d.dispute ORDER BY event) AS coups
FROM disputes AS d JOIN dispute_entries AS e USING (event)
WHERE (%(dispute)s::text IS NULL OR d.dispute = %(dispute)s)
  AND (%(coup)s::text IS NULL
       OR d.dispute IN (SELECT dispute FROM dispute_coups WHERE coup = %(coup)s))
  AND (%(customer)s::text IS NULL OR d.customer = %(customer)s)
  AND (%(status)s::text IS NULL OR d.status = %(status)s)
  AND event > %(cursor)s
ORDER BY event LIMIT %(limit)s::bigint;

-- name: entries
SELECT * FROM dispute_entries WHERE dispute = %(dispute)s ORDER BY event;
