-- What happened to each guest: arrived, joined, left, identified, identification_undone or
-- description_erased.
CREATE TABLE guest_step_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    guest text COLLATE "C" NOT NULL,
    step text NOT NULL,
    table_name text COLLATE "C",
    customer text COLLATE "C",
    reason text COLLATE "C"
);
CREATE INDEX ON guest_step_rows (guest, event);

CREATE VIEW guest_steps AS SELECT * FROM guest_step_rows;

CREATE INDEX table_cash_transfers ON transfer_rows (gaming_day)
    WHERE kind IN ('cash_drop', 'cash_drop_reversal');
CREATE INDEX reversing_transfers ON transfer_rows (reference)
    WHERE kind IN ('reversal', 'cash_drop_reversal');
