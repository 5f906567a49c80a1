-- The projection of mispays. Only the step that records one has its dealer and amounts.

CREATE TABLE mispay_step_rows (
    event bigint PRIMARY KEY,
    time timestamptz NOT NULL,
    gaming_day date NOT NULL,
    actor text NOT NULL,
    table_name text COLLATE "C" NOT NULL,
    coup text COLLATE "C" NOT NULL,
    customer text COLLATE "C" NOT NULL,
    status text NOT NULL,
    dealer text,
    owed bigint,
    paid bigint,
    reason text COLLATE "C"
);
CREATE INDEX ON mispay_step_rows (coup);
CREATE INDEX ON mispay_step_rows (gaming_day);

CREATE VIEW mispay_steps AS SELECT * FROM mispay_step_rows;

-- What a mispay moved into or out of a bank counts as won or lost.
CREATE OR REPLACE VIEW tenures AS
SELECT s.table_name, s.tenure, s.game, s.banker, s.seat, s.time AS started, e.time AS ended,
       s.gaming_day AS first_day, e.gaming_day AS last_day, s.acquired_by, e.ended_by, play.coups,
       put.opening, put.added - took.reversed AS added,
       play.won + put.mispaid AS won, play.lost + took.mispaid AS lost, play.levy,
       took.withdrawn - put.reversed AS withdrawn,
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
           coalesce(sum(amount) FILTER (WHERE kind = 'mispay'), 0) AS mispaid,
           coalesce(sum(amount) FILTER (WHERE kind = 'opener'), 0) AS opening,
           coalesce(sum(amount) FILTER (
               WHERE kind IN ('addition', 'raise', 'top_up', 'refill', 'fill')
           ), 0) AS added,
           coalesce(sum(amount) FILTER (WHERE kind = 'credit_reversal'), 0) AS reversed
    FROM transfer_rows WHERE credit_account = 'bank:' || s.table_name || ':' || s.tenure
) AS put,
LATERAL (
    SELECT coalesce(sum(amount), 0) AS debits,
           coalesce(sum(amount) FILTER (WHERE kind = 'mispay'), 0) AS mispaid,
           coalesce(sum(amount) FILTER (WHERE kind IN ('garage', 'credit')), 0) AS withdrawn,
           coalesce(sum(amount) FILTER (WHERE kind = 'fill_reversal'), 0) AS reversed
    FROM transfer_rows WHERE debit_account = 'bank:' || s.table_name || ':' || s.tenure
) AS took;
