-- name: cash_log
SELECT gaming_day, customer,
       count(*) FILTER (WHERE kind <> 'reversal') AS transfers,
       coalesce(sum(amount) FILTER (WHERE inward AND kind <> 'reversal'), 0) AS cash_in,
       coalesce(sum(amount) FILTER (WHERE NOT inward AND kind <> 'reversal'), 0) AS cash_out,
       coalesce(sum(amount) FILTER (WHERE NOT inward AND kind = 'reversal'), 0) AS reversed_in,
       coalesce(sum(amount) FILTER (WHERE inward AND kind = 'reversal'), 0) AS reversed_out
FROM transfers, LATERAL (SELECT debit_account = 'cage:cash' AS inward) AS way
WHERE (debit_account = 'cage:cash' OR credit_account = 'cage:cash')
  AND event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(customer)s::text IS NULL OR customer = %(customer)s)
GROUP BY gaming_day, customer ORDER BY gaming_day, length(customer), customer;
