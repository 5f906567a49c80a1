-- name: transfers_of
-- A guest's transfers count for the customer whom they stand identified as. "+ 0" keeps the
-- planner on the index of days.
SELECT t.transfer, t.time, t.gaming_day, t.kind, t.customer, t.table_name, t.amount,
       t.debit_account, t.credit_account
FROM transfers AS t
WHERE t.gaming_day BETWEEN %(first_day)s AND %(last_day)s AND t.event + 0 <= %(position)s
  AND (t.coup IS NULL OR t.kind IN ('mispay', 'correction'))
  AND (t.customer || '' = ANY (%(customers)s) OR starts_with(t.customer, 'G') AND (
      SELECT CASE WHEN step = 'identified' THEN customer END FROM guest_steps
      WHERE guest = t.customer AND step IN ('identified', 'identification_undone')
        AND event + 0 <= %(position)s
      ORDER BY event + 0 DESC LIMIT 1
  ) = ANY (%(customers)s))
ORDER BY t.event + 0;
