-- A row of the tree now holds a run of up to 62 hashes, one after another in `hash`, since a row
-- and its index entries take three times the space of one hash. The row's numbers are those of its
-- first hash, and each rises by one for the next. Four full rows fill a page.

-- A run ends at any hole in the numbers. What cannot be a hash is left out, so it stays as damage.
CREATE UNLOGGED TABLE packed_leaves AS
SELECT min(leaf) AS leaf, min(event) AS event, epoch, string_agg(hash, '' ORDER BY leaf) AS hash
FROM (
    SELECT *, leaf - row_number() OVER (PARTITION BY epoch, event - leaf ORDER BY leaf) AS unbroken
    FROM seal_leaves WHERE length(hash) = 32
) AS numbered
GROUP BY epoch, event - leaf, unbroken, floor(leaf / 62.0);

CREATE UNLOGGED TABLE packed_nodes AS
SELECT min(place) AS place, epoch, height, string_agg(hash, '' ORDER BY place) AS hash
FROM (
    SELECT *, place - row_number() OVER (PARTITION BY epoch, height ORDER BY place) AS unbroken
    FROM seal_nodes WHERE length(hash) = 32
) AS numbered
GROUP BY epoch, height, unbroken, floor(place / 62.0);

ALTER TABLE seal_leaves DISABLE TRIGGER USER;
ALTER TABLE seal_nodes DISABLE TRIGGER USER;
TRUNCATE seal_leaves, seal_nodes;
INSERT INTO seal_leaves SELECT * FROM packed_leaves ORDER BY epoch, leaf;
INSERT INTO seal_nodes SELECT * FROM packed_nodes ORDER BY epoch, height, place;
ALTER TABLE seal_leaves ENABLE TRIGGER USER;
ALTER TABLE seal_nodes ENABLE TRIGGER USER;
DROP TABLE packed_leaves, packed_nodes;

-- No run overlaps another, so an added row can never hide a stored hash.
ALTER TABLE seal_leaves
    ADD CONSTRAINT leaf_runs_are_short CHECK (length(hash) <= 1984),
    ADD CONSTRAINT leaf_runs_are_apart EXCLUDE USING gist (
        int8range(leaf, leaf + (length(hash) - 1) / 32, '[]') WITH &&,
        int4range(epoch, epoch, '[]') WITH &&
    );
ALTER TABLE seal_nodes
    ADD CONSTRAINT node_runs_are_short CHECK (length(hash) <= 1984),
    ADD CONSTRAINT node_runs_are_apart EXCLUDE USING gist (
        int8range(place, place + (length(hash) - 1) / 32, '[]') WITH &&,
        int4range(height, height, '[]') WITH &&,
        int4range(epoch, epoch, '[]') WITH &&
    );

-- All four views show the tree of the latest checkpoint.
CREATE VIEW leaf_runs AS
SELECT leaf AS first_leaf, event AS first_event, (length(hash) - 1) / 32 + 1 AS count,
       hash AS hashes
FROM seal_leaves WHERE epoch = (SELECT max(epoch) FROM seal_checkpoints);

CREATE VIEW node_runs AS
SELECT height, place AS first_place, (length(hash) - 1) / 32 + 1 AS count, hash AS hashes
FROM seal_nodes WHERE epoch = (SELECT max(epoch) FROM seal_checkpoints);

CREATE OR REPLACE VIEW leaves AS
SELECT first_leaf + step AS leaf, first_event + step AS event, substr(hashes, 32 * step + 1, 32) AS hash
FROM leaf_runs, generate_series(0, count - 1) AS steps (step);

CREATE OR REPLACE VIEW tree_nodes AS
SELECT height, first_place + step AS place, substr(hashes, 32 * step + 1, 32) AS hash
FROM node_runs, generate_series(0, count - 1) AS steps (step);
