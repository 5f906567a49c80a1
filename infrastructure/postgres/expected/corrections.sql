-- Written by write_expected.py from the migrations. Never run.
-- view: corrections
AS
 SELECT r.correction,
    r.subject,
    r.action,
    COALESCE(v.entry, 'pending'::text) AS status,
    r.dispute,
    r.reverses,
    r.cards,
    r.changes,
    r.reason,
    r."time" AS requested,
    r.actor AS requested_by,
    v."time" AS decided,
    v.gaming_day,
    v.actor AS decided_by,
    v.reason AS rejection,
    r.event,
    v.event AS decided_event
   FROM correction_rows r
     LEFT JOIN correction_rows v ON v.correction = r.correction AND v.entry <> 'requested'::text
  WHERE r.entry = 'requested'::text
