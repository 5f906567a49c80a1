-- name: synchronous
SELECT true FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming';

-- name: promote
SELECT NOT pg_is_in_recovery() OR pg_promote(wait => false);

-- name: recovering
SELECT pg_is_in_recovery();

-- name: written
SELECT pg_current_wal_lsn()::text;

-- name: replayed
SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn;

-- name: occupy
-- Never committed. A command's receipt is its last event, so its insert stops here, all but done.
INSERT INTO events (originator_id, originator_version, topic, state, notification_id)
VALUES (%s, 1, '', '', -1);

-- name: blocked
SELECT pid, client_port, application_name FROM pg_stat_activity
WHERE wait_event_type = 'Lock' AND %s = ANY (pg_blocking_pids(pid));

-- name: stored
SELECT EXISTS (SELECT FROM records WHERE stream = %s);

-- name: has_written
SELECT backend_xid IS NOT NULL FROM pg_stat_activity WHERE pid = %s;

-- name: awaits_standby
SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pid = %s AND wait_event = 'SyncRep');

-- name: writer_waits
SELECT EXISTS (
    SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE relation = 'gate'::regclass AND granted AND wait_event_type IN ('IPC', 'Lock')
);

-- name: end_session
SELECT pg_terminate_backend(%s, 60000);

-- name: log
-- Without the rows that the simulation itself inserted.
SELECT stream, name, body FROM records WHERE event <> ALL (%s::bigint[]) ORDER BY event;

-- name: lock_gate
LOCK TABLE gate IN EXCLUSIVE MODE;

-- name: idle_with_gate
SELECT EXISTS (
    SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE pid = %s AND relation = 'gate'::regclass AND granted AND state = 'idle in transaction'
);

-- name: copy_deposit
-- A tag covers the version, so the copy's is bad.
INSERT INTO events (originator_id, originator_version, topic, state, gaming_day, key_id, tag)
SELECT stream, (SELECT max(version) + 1 FROM records WHERE stream = deposit.stream),
       name, body, gaming_day, key_id, tag
FROM records AS deposit WHERE stream = %s AND name = 'account.deposited'
ORDER BY version DESC LIMIT 1
RETURNING notification_id;

-- name: sealed_ahead
SELECT EXISTS (SELECT FROM checkpoints WHERE time > clock_timestamp());

-- name: occupy_next
-- Never committed. Whoever adds to the stream stops here.
INSERT INTO events (originator_id, originator_version, topic, state, notification_id)
SELECT %s, coalesce(max(version), 0) + 1, '', '', -1 FROM records WHERE stream = %s;

-- name: ended
SELECT EXISTS (SELECT FROM records WHERE stream = 'day:' || %s AND name = 'day.ended');

-- name: standbys
SELECT sync_state FROM pg_stat_replication WHERE state = 'streaming';

-- name: cancel_waits
SELECT count(pg_cancel_backend(pid)) FROM pg_stat_activity
WHERE wait_event = 'SyncRep' AND right(application_name, 6) = '-serve';

-- name: write_something
-- It takes no lock, and its commit waits for a standby like any other.
SELECT pg_logical_emit_message(true, 'simulation', '');

-- name: head
SELECT max(event) FROM records;

-- name: history
SELECT md5(string_agg(tag, '' ORDER BY event)) FROM records WHERE event <= %s;
