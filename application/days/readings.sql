-- name: use_indexes
-- PostgreSQL would otherwise read every day's row while the table is small.
SET LOCAL enable_seqscan = off;

-- name: may_write
SELECT has_table_privilege('events', 'INSERT')
       AND NOT current_setting('transaction_read_only')::boolean;

-- name: add_days
INSERT INTO day_reading_times (day)
SELECT start + later
FROM (SELECT coalesce(max(day) + 1, %(first)s::date) AS start FROM day_reading_times) AS unlisted,
     generate_series(0, %(last)s::date - start) AS later
ON CONFLICT DO NOTHING;

-- name: claim_unread
UPDATE day_reading_times SET claimed_until = %(until)s
WHERE day = %(day)s AND NOT isfinite(last_read) AND claimed_until < %(now)s
RETURNING day;

-- name: claim_oldest
UPDATE day_reading_times SET claimed_until = %(until)s
WHERE day = (
    SELECT day FROM day_reading_times WHERE last_read < %(before)s AND claimed_until < %(now)s
    ORDER BY last_read, day LIMIT 1 FOR UPDATE SKIP LOCKED
)
RETURNING day;

-- name: release
UPDATE day_reading_times SET claimed_until = '-infinity' WHERE day = %(day)s;

-- name: keep
-- A reading that began earlier than the one on record does not replace it.
UPDATE day_reading_times
SET last_read = %(began)s, failure = %(failure)s, claimed_until = '-infinity'
WHERE day BETWEEN %(first)s AND %(last)s AND last_read <= %(began)s;

-- name: keep_error
-- The claim stays, so other days get their turn before this one is tried again.
UPDATE day_reading_times SET failure = coalesce(failure, %(failure)s) WHERE day = %(day)s;

-- name: oldest
SELECT day, nullif(last_read, '-infinity') FROM day_readings ORDER BY last_read, day LIMIT 1;

-- name: latest
SELECT day, last_read, failure IS NULL FROM day_readings WHERE last_read > '-infinity'
ORDER BY last_read DESC, day DESC LIMIT %(most)s;

-- name: failures
SELECT failure FROM day_readings WHERE failure IS NOT NULL ORDER BY day LIMIT %(most)s;
