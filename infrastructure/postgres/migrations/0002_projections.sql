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
CREATE INDEX ON opening_rows (table_name, tenure, event);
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
    gaming_day date NOT NULL,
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
CREATE INDEX ON ending_rows (gaming_day);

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

CREATE TABLE tenure_start_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    tenure integer NOT NULL,
    game text NOT NULL,
    banker text COLLATE "C" NOT NULL,
    seat integer,
    acquired_by text NOT NULL
);
CREATE INDEX ON tenure_start_rows (table_name, tenure);
CREATE INDEX ON tenure_start_rows (table_name, event);
CREATE INDEX ON tenure_start_rows (banker, event);

CREATE TABLE tenure_end_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    tenure integer NOT NULL,
    ended_by text NOT NULL,
    closing bigint NOT NULL
);
CREATE INDEX ON tenure_end_rows (table_name, tenure);

-- The search for a banker. A step is an offer (offered, bid), an answer (accepted, declined,
-- skipped, won, outbid), or the end of all that was on offer (lapsed, table_closed).
CREATE TABLE offer_step_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    step text NOT NULL,
    terms text,
    reason text,
    tenure integer,
    seat integer,
    customer text COLLATE "C",
    amount bigint,
    open_bank boolean
);
CREATE INDEX ON offer_step_rows (table_name, event);
CREATE INDEX ON offer_step_rows (gaming_day);

-- The shoe in the full-size game. A step is taken, skipped or released.
CREATE TABLE holding_step_rows (
    event bigint PRIMARY KEY,
    table_name text COLLATE "C" NOT NULL,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    step text NOT NULL,
    customer text COLLATE "C" NOT NULL,
    seat integer,
    coup text COLLATE "C",
    reason text
);
CREATE INDEX ON holding_step_rows (table_name, event);

CREATE VIEW tenure_starts AS SELECT * FROM tenure_start_rows;
CREATE VIEW tenure_ends AS SELECT * FROM tenure_end_rows;
CREATE VIEW offer_steps AS SELECT * FROM offer_step_rows;
CREATE VIEW holding_steps AS SELECT * FROM holding_step_rows;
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

CREATE VIEW tenures AS
SELECT s.table_name, s.tenure, s.game, s.banker, s.seat, s.time AS started, e.time AS ended,
       s.gaming_day AS first_day, e.gaming_day AS last_day, s.acquired_by, e.ended_by, play.coups,
       put.opening, put.added, play.won, play.lost, play.levy, took.withdrawn,
       coalesce(e.closing, put.credits - took.debits) AS closing,
       s.event AS first_event, e.event AS last_event
FROM tenure_start_rows AS s
LEFT JOIN tenure_end_rows AS e USING (table_name, tenure),
LATERAL (
    SELECT count(*) AS coups, coalesce(sum(levy), 0) AS levy,
           coalesce(sum(greatest(bank_after - bank_before + levy, 0)), 0) AS won,
           coalesce(sum(greatest(bank_before - bank_after - levy, 0)), 0) AS lost
    FROM opening_rows AS o JOIN ending_rows USING (coup)
    WHERE (o.table_name, o.tenure) = (s.table_name, s.tenure) AND status = 'settled'
) AS play,
LATERAL (
    SELECT coalesce(sum(amount), 0) AS credits,
           coalesce(sum(amount) FILTER (WHERE kind = 'opener'), 0) AS opening,
           coalesce(sum(amount) FILTER (
               WHERE kind IN ('addition', 'raise', 'top_up', 'refill', 'fill')
           ), 0) AS added
    FROM transfer_rows WHERE credit_account = 'bank:' || s.table_name || ':' || s.tenure
) AS put,
LATERAL (
    SELECT coalesce(sum(amount), 0) AS debits,
           coalesce(sum(amount) FILTER (WHERE kind IN ('garage', 'credit')), 0) AS withdrawn
    FROM transfer_rows WHERE debit_account = 'bank:' || s.table_name || ':' || s.tenure
) AS took;
