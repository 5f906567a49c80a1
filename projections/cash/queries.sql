-- name: cash
-- Each transfer of cash with a customer or guest. A guest's counts for the customer whom they
-- stand identified as at the position, however much earlier it was.
WITH moved AS (
    SELECT * FROM transfers
    WHERE (debit_account = 'cage:cash' OR credit_account = 'cage:cash')
      AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
    UNION ALL
    SELECT * FROM transfers
    WHERE kind IN ('cash_drop', 'cash_drop_reversal')
      AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
), identifications AS NOT MATERIALIZED (
    SELECT guest, event, CASE WHEN step = 'identified' THEN customer END AS customer
    FROM guest_steps
    WHERE step IN ('identified', 'identification_undone') AND event <= %(position)s
), cash AS (
    SELECT t.event, t.transfer, t.time, t.gaming_day, t.kind, t.table_name, t.reference, t.actor,
           t.amount, person AS customer, guest, is_inward, is_reversal,
           CASE WHEN is_inward AND NOT is_reversal THEN amount ELSE 0 END AS cash_in,
           CASE WHEN NOT is_inward AND NOT is_reversal THEN amount ELSE 0 END AS cash_out,
           CASE WHEN is_reversal AND is_inward = is_undo THEN signed ELSE 0 END AS reversed_in,
           CASE WHEN is_reversal AND is_inward <> is_undo THEN signed ELSE 0 END AS reversed_out
    FROM moved AS t,
    LATERAL (
        SELECT debit_account = 'cage:cash' OR kind = 'cash_drop' AS is_inward,
               kind IN ('reversal', 'cash_drop_reversal') AS is_reversal,
               starts_with(reference, 'undo ') AS is_undo,
               CASE WHEN starts_with(t.customer, 'G') THEN t.customer END AS guest
    ) AS facts,
    -- Undoing a reversal takes it off the column that the reversal was in.
    LATERAL (SELECT CASE WHEN is_undo THEN -amount ELSE amount END AS signed) AS undo,
    LATERAL (
        SELECT coalesce((
            SELECT customer FROM identifications AS i WHERE i.guest = facts.guest
            ORDER BY event DESC LIMIT 1
        ), t.customer) AS person
    ) AS who
    WHERE t.event <= %(position)s AND t.customer IS NOT NULL
      AND (%(customer)s::text IS NULL OR person = coalesce((
          SELECT customer FROM identifications WHERE guest = %(customer)s
          ORDER BY event DESC LIMIT 1
      ), %(customer)s))
)

-- name: transactions
SELECT * FROM cash ORDER BY event;

-- name: log
SELECT gaming_day, customer, count(*) FILTER (WHERE NOT is_reversal) AS transfers,
       sum(cash_in) AS cash_in, sum(cash_out) AS cash_out,
       sum(reversed_in) AS reversed_in, sum(reversed_out) AS reversed_out,
       string_agg(DISTINCT guest, ' ') FILTER (WHERE guest <> customer) AS guests
FROM cash
GROUP BY gaming_day, customer ORDER BY gaming_day, left(customer, 1), length(customer), customer;

-- name: by_category
SELECT gaming_day, customer, CASE WHEN is_inward THEN 'in' ELSE 'out' END AS direction,
       kind AS category, sum(amount) AS amount, array_agg(transfer ORDER BY event) AS transfers,
       coalesce(array_agg(DISTINCT guest) FILTER (WHERE guest IS NOT NULL), '{}') AS guests
FROM cash
WHERE NOT is_reversal AND coalesce((
    -- A transfer stands again if the last reversal that names it is an undo.
    SELECT starts_with(r.reference, 'undo ') FROM transfers AS r
    WHERE r.kind IN ('reversal', 'cash_drop_reversal') AND r.event + 0 <= %(position)s
      AND r.reference IN (cash.transfer COLLATE "default", 'undo ' || cash.transfer COLLATE "default")
    ORDER BY r.event + 0 DESC LIMIT 1
), true)
GROUP BY gaming_day, customer, is_inward, kind
ORDER BY gaming_day, left(customer, 1), length(customer), customer, direction, kind;

-- name: steps
SELECT * FROM guest_steps WHERE guest = %(guest)s ORDER BY event;

-- name: once_identified_as
SELECT guest FROM guest_steps WHERE step = 'identified' AND customer = %s
GROUP BY guest ORDER BY min(event);
