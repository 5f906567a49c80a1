-- name: snapshot
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;

-- name: texts
SELECT hash, salt, kind, subject, content FROM texts ORDER BY id;
