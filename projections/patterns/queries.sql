-- Each reads by the index of gaming days, so its cost depends on the period and not on the
-- history. "+ 0", and LIMIT 1 in a lateral join, keep the planner there.

-- name: play
SELECT gaming_day, customer, at_risk, coups FROM day_play
WHERE gaming_day BETWEEN %(first_day)s AND %(last_day)s AND event + 0 <= %(position)s
  AND customer = ANY (%(customers)s)
ORDER BY gaming_day;

-- name: results
SELECT customer, role, other,
       sum(coups) AS coups, sum(staked) AS staked, sum(net) AS net, sum(squares) AS squares
FROM day_results
WHERE gaming_day BETWEEN %(first_day)s AND %(last_day)s AND event + 0 <= %(position)s
  AND customer = ANY (%(customers)s)
GROUP BY customer, role, other;

-- name: pairs
SELECT customer, other, sum(opposed) AS opposed FROM day_pairs
WHERE gaming_day BETWEEN %(first_day)s AND %(last_day)s AND event + 0 <= %(position)s
  AND customer = ANY (%(customers)s)
GROUP BY customer, other;

-- name: money
-- Money in and out that has not been reversed. A guest's counts for the customer whom they stand
-- identified as. Both can change after the day, so this is read from the ledger and not from sums.
SELECT t.transfer, t.time, t.gaming_day, t.kind, t.amount, t.customer AS keyed_as,
       coalesce(identified.customer, t.customer) AS customer,
       t.kind NOT IN ('withdrawal', 'chip_redemption') AS is_inward,
       t.kind = 'cash_drop' OR 'cage:cash' IN (t.debit_account, t.credit_account) AS is_cash,
       t.table_name,
       CASE WHEN t.table_name IS NOT NULL THEN {game_at(t.table_name, t.event)} END AS game
FROM transfers AS t LEFT JOIN LATERAL (
    SELECT CASE WHEN step = 'identified' THEN customer END AS customer FROM guest_steps
    WHERE guest = t.customer AND step IN ('identified', 'identification_undone')
      AND event + 0 <= %(position)s
    ORDER BY event + 0 DESC LIMIT 1
) AS identified ON true
WHERE t.gaming_day BETWEEN %(first_day)s AND %(last_day)s AND t.event + 0 <= %(position)s
  AND t.kind IN ('deposit', 'debt_repayment', 'marker_payment', 'cash_drop', 'chip_sale',
                 'withdrawal', 'chip_redemption')
  AND (t.kind = 'cash_drop' OR 'cage' IN (
      split_part(t.debit_account, ':', 1), split_part(t.credit_account, ':', 1)
  ))
  AND t.customer || '' IS NOT NULL
  AND (%(customers)s::text[] IS NULL OR coalesce(identified.customer, t.customer) = ANY (%(customers)s))
  AND coalesce((
      -- A transfer stands again if the last reversal that names it is an undo.
      SELECT starts_with(r.reference, 'undo ') FROM transfers AS r
      WHERE r.kind IN ('reversal', 'cash_drop_reversal') AND r.event + 0 <= %(position)s
        AND r.reference IN (t.transfer COLLATE "default", 'undo ' || t.transfer COLLATE "default")
      ORDER BY r.event + 0 DESC LIMIT 1
  ), true)
ORDER BY t.event + 0;
