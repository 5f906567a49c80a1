-- name: insert
INSERT INTO sign_ins (cookie_hash, holder, used, encrypted)
VALUES (%(cookie_hash)s, %(holder)s, %(used)s, %(encrypted)s);

-- name: trim_holder
DELETE FROM sign_ins WHERE cookie_hash IN (
    SELECT cookie_hash FROM sign_ins WHERE holder = %s ORDER BY used DESC OFFSET %s
);

-- name: trim
DELETE FROM sign_ins
WHERE used < %s OR cookie_hash IN (SELECT cookie_hash FROM sign_ins ORDER BY used DESC OFFSET %s);

-- name: find
-- A standby has its primary's rows, but could not end one when its person signs out.
SELECT encrypted FROM sign_ins
WHERE cookie_hash = %s AND NOT current_setting('transaction_read_only')::boolean;

-- name: update
-- Reading a page must not wait for a disk or a standby.
UPDATE sign_ins SET used = %(used)s, encrypted = %(encrypted)s
WHERE cookie_hash = %(cookie_hash)s AND set_config('synchronous_commit', 'off', true) = 'off';

-- name: delete
DELETE FROM sign_ins WHERE cookie_hash = %s;
