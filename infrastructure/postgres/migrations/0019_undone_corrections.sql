-- A coup whose corrections have all been undone stands as it was played.
CREATE OR REPLACE VIEW coups AS
SELECT o.coup, o.table_name, o.shoe, o.number,
       coalesce(c.time, o.time) AS time,
       coalesce(c.gaming_day, o.gaming_day) AS gaming_day,
       o.game, o.preset,
       CASE WHEN EXISTS (
           SELECT FROM moment_rows AS m
           WHERE m.coup = o.coup AND m.moment = 'corrected' AND NOT EXISTS (
               SELECT FROM moment_rows AS u
               WHERE u.coup = m.coup AND u.moment = 'undone' AND u.code = m.code
           )
           -- This makes the planner look each coup up, and not read every coup's moments at once.
           OFFSET 0
       ) THEN 'corrected' ELSE coalesce(e.status, 'open') END AS status,
       o.tenure, o.banker,
       CASE WHEN c.event IS NULL THEN o.dealer ELSE c.dealer END AS dealer,
       CASE WHEN c.event IS NULL THEN o.supervisor ELSE c.supervisor END AS supervisor,
       e.cards, e.totals, e.results, e.levy, e.bank_before, e.bank_after, e.open_bank,
       o.rules_version, o.version AS first_version, e.version AS last_version,
       o.event AS first_event, e.event AS last_event
FROM opening_rows AS o
LEFT JOIN moment_rows AS c ON c.coup = o.coup AND c.moment = 'closed'
LEFT JOIN ending_rows AS e ON e.coup = o.coup;
