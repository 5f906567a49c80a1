-- The Merkle tree over the log. Each epoch has its own tree, from the log's first event, so a
-- damaged tree never outlives a recorded loss. Leaves, nodes and their checkpoint commit together.

CREATE TABLE seal_leaves (
    leaf bigint NOT NULL,
    event bigint NOT NULL,
    epoch integer NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (epoch, leaf)
);
CREATE INDEX ON seal_leaves (event);

-- The roots of perfect subtrees, at every fourth height. The others are hashed when needed.
CREATE TABLE seal_nodes (
    place bigint NOT NULL,
    epoch integer NOT NULL,
    height integer NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (epoch, height, place)
);

-- The event is the last that the checkpoint covers. Only the note is signed.
CREATE TABLE seal_checkpoints (
    epoch integer NOT NULL,
    size bigint NOT NULL,
    event bigint NOT NULL,
    time timestamptz NOT NULL DEFAULT clock_timestamp(),
    note text NOT NULL,
    PRIMARY KEY (epoch, size)
);

CREATE TABLE seal_keys (
    key_id integer NOT NULL,
    key text PRIMARY KEY
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seal_leaves
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seal_nodes
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seal_checkpoints
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seal_keys
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Sealers lock this empty table, so they take turns without holding up a writer.
CREATE TABLE seal_gate () WITH (autovacuum_enabled = false);

CREATE VIEW checkpoints AS SELECT epoch, size, event, time, note FROM seal_checkpoints;
CREATE VIEW public_keys AS SELECT key_id, key FROM seal_keys;

-- These two show the tree of the latest checkpoint.
CREATE VIEW leaves AS
SELECT leaf, event, hash FROM seal_leaves WHERE epoch = (SELECT max(epoch) FROM seal_checkpoints);

CREATE VIEW tree_nodes AS
SELECT height, place, hash FROM seal_nodes WHERE epoch = (SELECT max(epoch) FROM seal_checkpoints);
