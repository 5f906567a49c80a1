-- Projections of disputes, corrections and access. A note or reason is the hash of a row of notes.

CREATE TABLE dispute_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    dispute text COLLATE "C" NOT NULL,
    entry text NOT NULL,
    coup text COLLATE "C",
    customer text COLLATE "C",
    outcome text,
    note text COLLATE "C" NOT NULL
);
CREATE INDEX ON dispute_rows (dispute);

CREATE TABLE correction_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    entry text NOT NULL,
    correction text COLLATE "C" NOT NULL,
    action text,
    dispute text COLLATE "C",
    reverses text,
    reason text COLLATE "C",
    changes json,
    cards text
);
CREATE INDEX ON correction_rows (correction);

CREATE TABLE access_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    activity text NOT NULL,
    subject text NOT NULL,
    login text
);
CREATE INDEX ON access_rows (gaming_day);

CREATE VIEW dispute_entries AS SELECT * FROM dispute_rows;
CREATE VIEW correction_entries AS SELECT * FROM correction_rows;
CREATE VIEW access_log AS SELECT * FROM access_rows;

CREATE VIEW disputes AS
SELECT o.dispute, o.coup, o.customer, coalesce(d.outcome, 'open') AS status,
       o.time AS opened, o.actor AS opened_by, d.time AS decided, d.actor AS decided_by, o.event
FROM dispute_rows AS o
LEFT JOIN dispute_rows AS d ON d.dispute = o.dispute AND d.entry = 'decided'
WHERE o.entry = 'opened';

CREATE VIEW corrections AS
SELECT r.correction, r.subject, r.action, coalesce(v.entry, 'pending') AS status, r.dispute,
       r.reverses, r.cards, r.changes, r.reason, r.time AS requested, r.actor AS requested_by,
       v.time AS decided, v.gaming_day, v.actor AS decided_by, v.reason AS rejection, r.event,
       v.event AS decided_event
FROM correction_rows AS r
LEFT JOIN correction_rows AS v ON v.correction = r.correction AND v.entry <> 'requested'
WHERE r.entry = 'requested';
