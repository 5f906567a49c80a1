-- name: ledger
SELECT * FROM transfers
WHERE event <= %(position)s AND gaming_day BETWEEN %(first_day)s AND %(last_day)s
  AND (%(table)s::text IS NULL OR table_name = %(table)s)
  AND (%(customer)s::text IS NULL OR customer = %(customer)s)
  AND (%(coup)s::text IS NULL OR coup = %(coup)s)
  AND (%(account)s::text IS NULL OR debit_account = %(account)s OR credit_account = %(account)s)
ORDER BY event;
