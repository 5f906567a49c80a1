-- name: create
PRAGMA journal_mode = OFF;
PRAGMA cache_size = -32000;
CREATE TABLE events (
    leaf INTEGER PRIMARY KEY, position INTEGER, stream TEXT, version INTEGER, name TEXT, body BLOB
);
CREATE TABLE copies (hash TEXT PRIMARY KEY, copy BLOB);
-- Several packs may carry one leaf, but must agree on it.
CREATE TRIGGER one_history BEFORE UPDATE ON events BEGIN SELECT RAISE(FAIL, 'two histories'); END;

-- name: add_event
INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)
ON CONFLICT (leaf) DO UPDATE SET position = excluded.position
WHERE (position, stream, version, name, body)
   <> (excluded.position, excluded.stream, excluded.version, excluded.name, excluded.body);

-- name: add_copy
INSERT OR IGNORE INTO copies VALUES (?, ?);

-- name: index
CREATE INDEX by_stream ON events (stream, version);
CREATE INDEX by_position ON events (position);

-- name: repeated
SELECT stream, version, max(position) FROM events
GROUP BY stream, version HAVING count(*) > 1 LIMIT 1;

-- name: out_of_order
SELECT position FROM (SELECT position, lag(leaf) OVER (ORDER BY position) AS earlier, leaf,
                             lag(position) OVER (ORDER BY position) AS before FROM events)
WHERE earlier > leaf OR before = position LIMIT 1;

-- name: copy
SELECT copy FROM copies WHERE hash = ?;

-- name: last_position
SELECT position FROM events WHERE leaf < ? ORDER BY leaf DESC LIMIT 1;

-- name: leaf
SELECT leaf FROM events WHERE position = ?;

-- name: leaves
SELECT stream, version, name, body, position, 0, x'' FROM events
WHERE leaf >= ? AND leaf < ? ORDER BY leaf;

-- name: versions
SELECT stream, version, name, body, position, 0, x'' FROM events
WHERE stream = ? AND version BETWEEN ? AND ? ORDER BY version;

-- name: named
SELECT stream, version, name, body, position, 0, x'' FROM events
WHERE stream BETWEEN ? AND ? AND name = ? AND instr(body, ?) ORDER BY stream, version;
