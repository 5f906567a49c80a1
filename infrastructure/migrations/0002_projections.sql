-- Projections only ever insert, and every row names the event that it came from. So the rows up
-- to any position are fixed, and can be compared with a rebuild batch by batch.

CREATE TABLE transfer_rows (
    event bigint PRIMARY KEY,
    transfer text COLLATE "C" NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    kind text NOT NULL,
    debit_account text COLLATE "C" NOT NULL,
    credit_account text COLLATE "C" NOT NULL,
    amount bigint NOT NULL,
    debit_balance numeric NOT NULL,
    credit_balance numeric NOT NULL,
    table_name text COLLATE "C",
    coup text COLLATE "C",
    customer text COLLATE "C",
    reference text,
    actor text NOT NULL
);
CREATE INDEX ON transfer_rows (debit_account, event);
CREATE INDEX ON transfer_rows (credit_account, event);
CREATE INDEX ON transfer_rows (gaming_day);
CREATE INDEX ON transfer_rows (coup);
CREATE INDEX ON transfer_rows (customer);

CREATE TABLE opening_rows (
    event bigint PRIMARY KEY,
    coup text COLLATE "C" NOT NULL,
    table_name text COLLATE "C" NOT NULL,
    shoe integer NOT NULL,
    number integer NOT NULL,
    game text NOT NULL,
    preset text NOT NULL,
    tenure integer NOT NULL,
    banker text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    rules_version bigint NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    dealer text,
    supervisor text
);
CREATE INDEX ON opening_rows (coup);
CREATE INDEX ON opening_rows (table_name, shoe, number);
CREATE INDEX ON opening_rows (banker) WHERE banker <> 'house';

-- The moments of a coup by which it can be found: opened, closed, bet_refused and corrected.
CREATE TABLE moment_rows (
    event bigint PRIMARY KEY,
    coup text COLLATE "C" NOT NULL,
    moment text NOT NULL,
    stream text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    dealer text,
    supervisor text,
    customer text COLLATE "C",
    code text
);
CREATE INDEX ON moment_rows (coup);
CREATE INDEX ON moment_rows (time);
CREATE INDEX ON moment_rows (gaming_day);
CREATE INDEX ON moment_rows (customer) WHERE customer IS NOT NULL;

CREATE TABLE ending_rows (
    event bigint PRIMARY KEY,
    coup text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    time timestamptz NOT NULL,
    status text NOT NULL,
    cards json NOT NULL,
    totals json NOT NULL,
    results json NOT NULL,
    levy bigint NOT NULL,
    bank_before bigint NOT NULL,
    bank_after bigint NOT NULL,
    open_bank boolean
);
CREATE INDEX ON ending_rows (coup);

CREATE TABLE wager_rows (
    event bigint NOT NULL,
    place integer NOT NULL,
    coup text COLLATE "C" NOT NULL,
    customer text COLLATE "C" NOT NULL,
    spot text NOT NULL,
    stake bigint NOT NULL,
    net bigint NOT NULL,
    PRIMARY KEY (event, place)
);
CREATE INDEX ON wager_rows (customer);

CREATE TABLE shoe_start_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    shoe integer NOT NULL,
    version bigint NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    decks integer NOT NULL,
    commitment text,
    serial text,
    shuffled_by text,
    reuses text
);
CREATE INDEX ON shoe_start_rows (table_name, shoe);

CREATE TABLE shoe_end_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    shoe integer NOT NULL,
    version bigint NOT NULL,
    time timestamptz NOT NULL,
    cause text NOT NULL,
    seed text
);
CREATE INDEX ON shoe_end_rows (table_name, shoe);

CREATE VIEW shoe_starts AS SELECT * FROM shoe_start_rows;
CREATE VIEW shoe_ends AS SELECT * FROM shoe_end_rows;
CREATE VIEW transfers AS SELECT * FROM transfer_rows;
CREATE VIEW coup_openings AS SELECT * FROM opening_rows;
CREATE VIEW coup_moments AS SELECT * FROM moment_rows;
CREATE VIEW coup_endings AS SELECT * FROM ending_rows;
CREATE VIEW wagers AS SELECT * FROM wager_rows;

CREATE VIEW ledger AS
SELECT t.event, side.side, t.transfer, t.time, t.gaming_day, t.kind, side.account, side.debit,
       side.credit, side.balance, t.table_name, t.coup, t.customer
FROM transfer_rows AS t,
LATERAL (VALUES
    (1, t.debit_account, t.amount, 0::bigint, t.debit_balance),
    (2, t.credit_account, 0::bigint, t.amount, t.credit_balance)
) AS side (side, account, debit, credit, balance);

CREATE VIEW coups AS
SELECT o.coup, o.table_name, o.shoe, o.number,
       coalesce(c.time, o.time) AS time,
       coalesce(c.gaming_day, o.gaming_day) AS gaming_day,
       o.game, o.preset,
       CASE WHEN EXISTS (SELECT FROM moment_rows AS m WHERE m.coup = o.coup AND moment = 'corrected')
            THEN 'corrected' ELSE coalesce(e.status, 'open') END AS status,
       o.tenure, o.banker,
       CASE WHEN c.event IS NULL THEN o.dealer ELSE c.dealer END AS dealer,
       CASE WHEN c.event IS NULL THEN o.supervisor ELSE c.supervisor END AS supervisor,
       e.cards, e.totals, e.results, e.levy, e.bank_before, e.bank_after, e.open_bank,
       o.rules_version, o.version AS first_version, e.version AS last_version,
       o.event AS first_event, e.event AS last_event
FROM opening_rows AS o
LEFT JOIN moment_rows AS c ON c.coup = o.coup AND c.moment = 'closed'
LEFT JOIN ending_rows AS e ON e.coup = o.coup;

CREATE VIEW shoes AS
SELECT s.table_name, s.shoe, s.time AS made, s.gaming_day, s.decks, s.commitment, s.serial,
       s.shuffled_by, s.reuses, e.time AS retired, e.cause, e.seed,
       s.version AS first_version, e.version AS last_version
FROM shoe_start_rows AS s LEFT JOIN shoe_end_rows AS e USING (table_name, shoe);
