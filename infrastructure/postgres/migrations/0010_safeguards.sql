-- The projection of holds, exclusions and changes of identity.

CREATE TABLE safeguard_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    customer text COLLATE "C",
    entry text COLLATE "C",
    change text NOT NULL,
    reason text COLLATE "C",
    identity text COLLATE "C"
);
CREATE INDEX ON safeguard_rows (customer, event);

CREATE VIEW safeguards AS SELECT * FROM safeguard_rows;
