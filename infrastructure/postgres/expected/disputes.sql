-- Written by write_expected.py from the migrations. Never run.
-- view: disputes
AS
 SELECT o.dispute,
    o.coup,
    o.customer,
    COALESCE(d.outcome, 'open'::text) AS status,
    o."time" AS opened,
    o.actor AS opened_by,
    d."time" AS decided,
    d.actor AS decided_by,
    o.event
   FROM dispute_rows o
     LEFT JOIN dispute_rows d ON d.dispute = o.dispute AND d.entry = 'decided'::text
  WHERE o.entry = 'opened'::text
