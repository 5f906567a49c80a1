-- Written by write_expected.py from the migrations. Never run.
-- view: tenures
AS
 SELECT s.table_name,
    s.tenure,
    s.game,
    s.banker,
    s.seat,
    s."time" AS started,
    e."time" AS ended,
    s.gaming_day AS first_day,
    e.gaming_day AS last_day,
    s.acquired_by,
    e.ended_by,
    play.coups,
    put.opening,
    put.added - took.reversed AS added,
    play.won + put.mispaid AS won,
    play.lost + took.mispaid AS lost,
    play.levy,
    took.withdrawn - put.reversed AS withdrawn,
    COALESCE(e.closing::numeric, put.credits - took.debits) AS closing,
    s.event AS first_event,
    e.event AS last_event
   FROM tenure_start_rows s
     LEFT JOIN tenure_end_rows e USING (table_name, tenure),
    LATERAL ( SELECT count(*) AS coups,
            COALESCE(sum(ending_rows.levy), 0::numeric) AS levy,
            COALESCE(sum(GREATEST(ending_rows.bank_after - ending_rows.bank_before + ending_rows.levy, 0::bigint)), 0::numeric) AS won,
            COALESCE(sum(GREATEST(ending_rows.bank_before - ending_rows.bank_after - ending_rows.levy, 0::bigint)), 0::numeric) AS lost
           FROM opening_rows o
             JOIN ending_rows USING (coup)
          WHERE o.table_name = s.table_name AND o.tenure = s.tenure AND ending_rows.status = 'settled'::text) play,
    LATERAL ( SELECT COALESCE(sum(transfer_rows.amount), 0::numeric) AS credits,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = 'mispay'::text), 0::numeric) AS mispaid,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = 'opener'::text), 0::numeric) AS opening,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = ANY (ARRAY['addition'::text, 'raise'::text, 'top_up'::text, 'refill'::text, 'fill'::text])), 0::numeric) AS added,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = 'credit_reversal'::text), 0::numeric) AS reversed
           FROM transfer_rows
          WHERE transfer_rows.credit_account = ((('bank:'::text || s.table_name) || ':'::text) || s.tenure)) put,
    LATERAL ( SELECT COALESCE(sum(transfer_rows.amount), 0::numeric) AS debits,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = 'mispay'::text), 0::numeric) AS mispaid,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = ANY (ARRAY['garage'::text, 'credit'::text])), 0::numeric) AS withdrawn,
            COALESCE(sum(transfer_rows.amount) FILTER (WHERE transfer_rows.kind = 'fill_reversal'::text), 0::numeric) AS reversed
           FROM transfer_rows
          WHERE transfer_rows.debit_account = ((('bank:'::text || s.table_name) || ':'::text) || s.tenure)) took
