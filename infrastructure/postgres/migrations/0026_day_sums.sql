-- Each gaming day's sums of play, for alerts that look back over days. They are written at the
-- first transfer or ended coup of a later day, which is the event.

-- What each person put at risk, and the ids of the coups that they staked on or banked.
CREATE TABLE day_play_rows (
    event bigint NOT NULL,
    gaming_day date NOT NULL,
    customer text COLLATE "C" NOT NULL,
    at_risk numeric NOT NULL,
    coups json NOT NULL,
    PRIMARY KEY (event, customer)
);
CREATE INDEX ON day_play_rows (gaming_day, customer);

-- Each person's result with each dealer, and against each customer who banked.
CREATE TABLE day_result_rows (
    event bigint NOT NULL,
    gaming_day date NOT NULL,
    customer text COLLATE "C" NOT NULL,
    role text COLLATE "C" NOT NULL,
    other text COLLATE "C" NOT NULL,
    coups bigint NOT NULL,
    staked numeric NOT NULL,
    net numeric NOT NULL,
    squares numeric NOT NULL,
    PRIMARY KEY (event, customer, role, other)
);
CREATE INDEX ON day_result_rows (gaming_day, customer);

-- Two people who mostly took opposite sides for like stakes, and in how many coups.
CREATE TABLE day_pair_rows (
    event bigint NOT NULL,
    gaming_day date NOT NULL,
    customer text COLLATE "C" NOT NULL,
    other text COLLATE "C" NOT NULL,
    opposed bigint NOT NULL,
    PRIMARY KEY (event, customer, other)
);
CREATE INDEX ON day_pair_rows (gaming_day, customer);

CREATE VIEW day_play AS SELECT * FROM day_play_rows;
CREATE VIEW day_results AS SELECT * FROM day_result_rows;
CREATE VIEW day_pairs AS SELECT * FROM day_pair_rows;

-- Money that a person brought in or took out, which is a small part of the ledger.
CREATE INDEX money_in_and_out ON transfer_rows (gaming_day)
    WHERE kind IN ('deposit', 'debt_repayment', 'marker_payment', 'cash_drop', 'chip_sale',
                   'withdrawal', 'chip_redemption');
