-- name: create
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS enrolments (
    origin text PRIMARY KEY,
    venue_id text NOT NULL,
    epoch integer NOT NULL,
    name text NOT NULL,
    keys text NOT NULL,
    active integer NOT NULL,
    time integer NOT NULL
);
CREATE TABLE IF NOT EXISTS cosigned (
    origin text NOT NULL,
    size integer NOT NULL,
    number integer NOT NULL,
    note text NOT NULL,
    cosignature text NOT NULL,
    time integer NOT NULL,
    PRIMARY KEY (origin, size),
    UNIQUE (origin, number)
);
CREATE TABLE IF NOT EXISTS conflicts (
    id integer PRIMARY KEY AUTOINCREMENT,
    origin text NOT NULL,
    kind text NOT NULL,
    size integer NOT NULL,
    root blob NOT NULL,
    cosigned text NOT NULL,
    shown text NOT NULL,
    proof text NOT NULL,
    time integer NOT NULL,
    UNIQUE (origin, size, root, kind)
);
PRAGMA user_version = 1;
COMMIT;

-- name: durability
-- EXTRA also flushes the folder once the journal is deleted, which is the moment of commit.
PRAGMA synchronous = EXTRA;
PRAGMA fullfsync = ON;

-- name: version
PRAGMA user_version;

-- name: begin_writing
BEGIN IMMEDIATE;

-- name: begin_reading
BEGIN;

-- name: enrolments
SELECT * FROM enrolments ORDER BY venue_id, epoch;

-- name: enrolment
SELECT * FROM enrolments WHERE origin = :origin;

-- name: save_enrolment
INSERT OR REPLACE INTO enrolments
VALUES (:origin, :venue_id, :epoch, :name, :keys, :active, :time);

-- name: latest
SELECT size, note, cosignature, time FROM cosigned
WHERE origin = :origin ORDER BY size DESC LIMIT 1;

-- name: cosigned_at
SELECT size, note, cosignature, time FROM cosigned WHERE origin = :origin AND size = :size;

-- name: add_cosigned
INSERT INTO cosigned
SELECT :origin, :size, coalesce(max(number), 0) + 1, :note, :cosignature, :time
FROM cosigned WHERE origin = :origin;

-- name: trim_cosigned
DELETE FROM cosigned
WHERE origin = :origin
  AND number <= (SELECT max(number) FROM cosigned WHERE origin = :origin) - :most;

-- name: add_conflict
INSERT INTO conflicts (origin, kind, size, root, cosigned, shown, proof, time)
SELECT :origin, :kind, :size, :root, :cosigned, :shown, :proof, :time
WHERE NOT EXISTS (
    SELECT 1 FROM conflicts
    WHERE origin = :origin AND size = :size AND root = :root AND kind = :kind
);

-- name: trim_conflicts
WITH alike AS (SELECT id FROM conflicts WHERE origin = :origin AND kind = :kind)
DELETE FROM conflicts
WHERE id IN alike
  AND id NOT IN (SELECT id FROM alike ORDER BY id LIMIT :each_end)
  AND id NOT IN (SELECT id FROM alike ORDER BY id DESC LIMIT :each_end);

-- name: remove_conflict
DELETE FROM conflicts WHERE origin = :origin AND size = :size AND root = :root AND kind = :kind;

-- name: conflicts
SELECT id, origin, kind, cosigned, shown, proof, time FROM conflicts ORDER BY id;
