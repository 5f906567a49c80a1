-- Projections of changes, voids and counts, and the views on which the money reports stand.

CREATE TABLE change_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    table_name text COLLATE "C",
    change text NOT NULL,
    staff text COLLATE "C",
    game text,
    detail text,
    rules json,
    reason text COLLATE "C",
    version bigint NOT NULL
);
CREATE INDEX ON change_rows (table_name, event) WHERE game IS NOT NULL;

CREATE TABLE void_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    table_name text COLLATE "C" NOT NULL,
    coup text COLLATE "C" NOT NULL,
    cause text NOT NULL,
    reason text COLLATE "C"
);

CREATE TABLE count_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    table_name text COLLATE "C" NOT NULL,
    counted_day date NOT NULL,
    closer bigint NOT NULL,
    drop bigint NOT NULL,
    agrees_with text
);

CREATE VIEW changes AS SELECT * FROM change_rows;
CREATE VIEW voids AS SELECT * FROM void_rows;
CREATE VIEW counts AS SELECT * FROM count_rows;
CREATE VIEW table_changes AS SELECT * FROM change_rows WHERE table_name IS NOT NULL;

-- A table plays one game from each opening to the next.
CREATE VIEW table_games AS
SELECT table_name, game, event AS first_event,
       lead(event - 1, 1, 9223372036854775807) OVER (PARTITION BY table_name ORDER BY event)
           AS last_event
FROM change_rows WHERE game IS NOT NULL AND change = 'opened';

-- Each transfer's sides that are a customer's money: their account, their debt, or on a table as
-- a stack, a wager or a bank.
CREATE VIEW customer_entries AS
SELECT t.event, t.transfer, t.time, t.gaming_day, t.kind, owner.customer, side.account,
       CASE WHEN part.kind IN ('account', 'debt') THEN part.kind ELSE 'table' END AS place,
       side.change, t.table_name, t.coup, t.reference
FROM transfer_rows AS t
CROSS JOIN LATERAL (VALUES (t.debit_account, -t.amount), (t.credit_account, t.amount))
    AS side (account, change)
CROSS JOIN LATERAL (SELECT split_part(side.account, ':', 1) AS kind) AS part
LEFT JOIN tenure_start_rows AS s ON side.account = 'bank:' || s.table_name || ':' || s.tenure
CROSS JOIN LATERAL (
    SELECT coalesce(s.banker, split_part(side.account, ':', -1)) AS customer
) AS owner
WHERE part.kind NOT IN ('house', 'cage') AND owner.customer <> 'house';
