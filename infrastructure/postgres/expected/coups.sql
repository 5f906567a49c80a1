-- Written by write_expected.py from the migrations. Never run.
-- view: coups
AS
 SELECT o.coup,
    o.table_name,
    o.shoe,
    o.number,
    COALESCE(c."time", o."time") AS "time",
    COALESCE(c.gaming_day, o.gaming_day) AS gaming_day,
    o.game,
    o.preset,
        CASE
            WHEN (EXISTS ( SELECT
               FROM moment_rows m
              WHERE m.coup = o.coup AND m.moment = 'corrected'::text AND NOT (EXISTS ( SELECT
                       FROM moment_rows u
                      WHERE u.coup = m.coup AND u.moment = 'undone'::text AND u.code = m.code))
             OFFSET 0)) THEN 'corrected'::text
            ELSE COALESCE(e.status, 'open'::text)
        END AS status,
    o.tenure,
    o.banker,
        CASE
            WHEN c.event IS NULL THEN o.dealer
            ELSE c.dealer
        END AS dealer,
        CASE
            WHEN c.event IS NULL THEN o.supervisor
            ELSE c.supervisor
        END AS supervisor,
    e.cards,
    e.totals,
    e.results,
    e.levy,
    e.bank_before,
    e.bank_after,
    e.open_bank,
    o.rules_version,
    o.version AS first_version,
    e.version AS last_version,
    o.event AS first_event,
    e.event AS last_event
   FROM opening_rows o
     LEFT JOIN moment_rows c ON c.coup = o.coup AND c.moment = 'closed'::text
     LEFT JOIN ending_rows e ON e.coup = o.coup
