-- A dispute can be opened with no coup, be tied to coups and a customer later, and carry a claim.
-- No earlier event has any of the new values, so the rows that exist stay right.

ALTER TABLE dispute_rows
    ALTER COLUMN note DROP NOT NULL,
    ADD COLUMN table_name text COLLATE "C",
    ADD COLUMN happened timestamptz,
    ADD COLUMN claimed bigint,
    ADD COLUMN reply_days integer,
    ADD COLUMN report_from bigint,
    ADD COLUMN explanation text COLLATE "C";

CREATE OR REPLACE VIEW dispute_entries AS SELECT * FROM dispute_rows;

CREATE VIEW dispute_coups AS
SELECT dispute, coup, event FROM dispute_rows AS tie
WHERE entry IN ('opened', 'coup_tied') AND coup IS NOT NULL AND NOT EXISTS (
    SELECT FROM dispute_rows AS later
    WHERE later.dispute = tie.dispute AND later.coup = tie.coup AND later.event > tie.event
);

CREATE OR REPLACE VIEW disputes AS
SELECT o.dispute,
       (SELECT coup FROM dispute_coups WHERE dispute = o.dispute ORDER BY event LIMIT 1) AS coup,
       (
           SELECT CASE WHEN entry <> 'customer_untied' THEN customer END FROM dispute_rows
           WHERE dispute = o.dispute AND customer IS NOT NULL ORDER BY event DESC LIMIT 1
       ) AS customer,
       coalesce(d.outcome, 'open') AS status,
       o.time AS opened, o.actor AS opened_by, d.time AS decided, d.actor AS decided_by, o.event,
       o.table_name, o.happened,
       (
           SELECT claimed FROM dispute_rows
           WHERE dispute = o.dispute AND claimed IS NOT NULL ORDER BY event DESC LIMIT 1
       ) AS claimed,
       o.reply_days, o.report_from,
       (
           SELECT min(time) FROM dispute_rows WHERE dispute = o.dispute AND entry = 'regulator_told'
       ) AS regulator_told,
       d.explanation
FROM dispute_rows AS o
LEFT JOIN dispute_rows AS d ON d.dispute = o.dispute AND d.entry = 'decided'
WHERE o.entry = 'opened';
