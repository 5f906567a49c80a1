-- name: closings
SELECT {row} FROM records
WHERE stream BETWEEN 'day:' || %(first)s::date AND 'day:' || %(last)s::date AND name = 'day.ended'
ORDER BY stream, version;

-- name: latest_closings
SELECT {row} FROM records
WHERE stream BETWEEN 'day:' AND 'day:' || %(last)s::date AND name = 'day.ended'
ORDER BY stream DESC, version DESC LIMIT %(limit)s OFFSET %(offset)s;

-- name: state
SELECT state FROM closing_states WHERE hash = %s;

-- name: keep_state
INSERT INTO closing_state_copies (hash, state) VALUES (%s, %s)
ON CONFLICT (hash) DO UPDATE SET state = excluded.state;

-- name: runs
-- The events of each gaming day past a position. A quarantined row's own day is not believed.
SELECT gaming_day, count(*), min(event), max(event) FROM records
WHERE event > %(after)s::bigint AND event <> ALL (%(quarantined)s::bigint[])
  AND gaming_day BETWEEN '0001-01-01' AND '9999-12-31'
GROUP BY gaming_day ORDER BY gaming_day;
