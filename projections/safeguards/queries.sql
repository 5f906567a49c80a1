-- name: safeguards
-- An amendment that waited is written by its approver, at the instant of the approval.
SELECT s.*, (
    SELECT identity FROM safeguards AS earlier
    WHERE s.change = 'identity_amended' AND earlier.customer = s.customer
      AND earlier.identity IS NOT NULL AND earlier.event < s.event
    ORDER BY earlier.event DESC LIMIT 1
) AS earlier_identity, (
    SELECT requested_by FROM corrections
    WHERE subject IN (s.customer, s.entry) AND status = 'approved' AND decided = s.time
      AND decided_by = s.actor AND decided_event < s.event
    ORDER BY decided_event DESC LIMIT 1
) AS requested_by
FROM safeguards AS s
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND change NOT IN ('opened', 'entry_linked')
  AND (%(customer)s::text IS NULL OR customer = %(customer)s OR customer IS NULL AND entry IN (
      SELECT entry FROM safeguards
      WHERE customer = %(customer)s AND change = 'entry_linked' AND event <= %(position)s
  ))
ORDER BY event;
