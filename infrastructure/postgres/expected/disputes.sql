-- Written by write_expected.py from the migrations. Never run.
-- view: disputes
AS
 SELECT o.dispute,
    ( SELECT dispute_coups.coup
           FROM dispute_coups
          WHERE dispute_coups.dispute = o.dispute
          ORDER BY dispute_coups.event
         LIMIT 1) AS coup,
    ( SELECT
                CASE
                    WHEN dispute_rows.entry <> 'customer_untied'::text THEN dispute_rows.customer
                    ELSE NULL::text
                END AS "case"
           FROM dispute_rows
          WHERE dispute_rows.dispute = o.dispute AND dispute_rows.customer IS NOT NULL
          ORDER BY dispute_rows.event DESC
         LIMIT 1) AS customer,
    COALESCE(d.outcome, 'open'::text) AS status,
    o."time" AS opened,
    o.actor AS opened_by,
    d."time" AS decided,
    d.actor AS decided_by,
    o.event,
    o.table_name,
    o.happened,
    ( SELECT dispute_rows.claimed
           FROM dispute_rows
          WHERE dispute_rows.dispute = o.dispute AND dispute_rows.claimed IS NOT NULL
          ORDER BY dispute_rows.event DESC
         LIMIT 1) AS claimed,
    o.reply_days,
    o.report_from,
    ( SELECT min(dispute_rows."time") AS min
           FROM dispute_rows
          WHERE dispute_rows.dispute = o.dispute AND dispute_rows.entry = 'regulator_told'::text) AS regulator_told,
    d.explanation
   FROM dispute_rows o
     LEFT JOIN dispute_rows d ON d.dispute = o.dispute AND d.entry = 'decided'::text
  WHERE o.entry = 'opened'::text
