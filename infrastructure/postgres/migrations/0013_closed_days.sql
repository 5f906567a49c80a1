-- Each closing names its state by its SHA-256, so a row proves itself, and days that end alike share
-- one. The log gives them again: `croupier rebuild` puts back any that is missing.
CREATE TABLE closing_state_copies (
    hash text COLLATE "C" PRIMARY KEY,
    state bytea NOT NULL
);

CREATE VIEW closing_states AS SELECT hash, state FROM closing_state_copies;
