-- name: positions
SELECT projection, event FROM projection_positions;

-- name: lock
-- Losing the last batches in a crash is harmless: their positions are lost with them.
SET LOCAL synchronous_commit = off;
SET LOCAL lock_timeout = '60s';
SET LOCAL idle_in_transaction_session_timeout = '60s';
LOCK TABLE tracking IN SHARE ROW EXCLUSIVE MODE;

-- name: forget
DELETE FROM tracking;
