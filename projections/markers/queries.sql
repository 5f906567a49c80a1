-- name: register
-- It reads the markers that were outstanding at the event `start`, where the ledger's balances were
-- carried forward, and those that changed from there to the event `end`. OFFSET 0 keeps each
-- look-up on its index.
WITH chosen AS (
    SELECT unnest(string_to_array(list.markers, ' ')) AS marker
    FROM carried_balances AS carried, LATERAL (
        SELECT markers FROM marker_lists
        WHERE customer = split_part(carried.account, ':', 2) AND event < %(start)s
        ORDER BY customer DESC, event DESC LIMIT 1
    ) AS list
    WHERE carried.event = %(start)s AND starts_with(carried.account, 'marker:')
    UNION
    SELECT marker FROM marker_changes WHERE event BETWEEN %(start)s AND %(end)s
), changes AS MATERIALIZED (
    SELECT c.* FROM chosen, LATERAL (
        SELECT * FROM marker_changes WHERE marker = chosen.marker OFFSET 0
    ) AS c
    WHERE c.event <= %(end)s AND c.gaming_day <= %(last_day)s
), sums AS (
    SELECT marker, max(gaming_day) AS last_changed,
           coalesce(sum(amount) FILTER (WHERE change = 'written_off'), 0)::bigint AS written_off,
           max(event) FILTER (WHERE change <> 'written_off') AS latest
    FROM changes GROUP BY marker
), register AS (
    SELECT w.marker, w.time AS issued, w.actor AS issued_by, w.customer, w.table_name AS "table",
           w.transfer, w.amount, w.replaces, w.owed_since, latest.replaced_by, sums.written_off,
           sums.last_changed,
           CASE latest.change WHEN 'paid' THEN latest.amount ELSE 0 END AS paid,
           CASE WHEN latest.change IN ('paid', 'voided') THEN 0
                ELSE w.amount - sums.written_off END AS owed,
           CASE WHEN latest.replaced_by IS NOT NULL THEN 'replaced'
                WHEN latest.change = 'paid' THEN 'paid'
                WHEN latest.change = 'voided' THEN 'void'
                WHEN w.amount = sums.written_off THEN 'written_off'
                ELSE 'outstanding' END AS status
    FROM changes AS w JOIN sums USING (marker) JOIN changes AS latest ON latest.event = sums.latest
    WHERE w.change = 'written'
)
SELECT * FROM register
WHERE (owed > 0 OR last_changed >= %(first_day)s)
  AND (%(customer)s::text IS NULL OR customer = %(customer)s)
  AND (%(table)s::text IS NULL OR "table" = %(table)s)
ORDER BY length(marker), marker;
