-- Written by write_expected.py from the migrations. Never run.
-- column: epoch
integer
-- column: event
bigint
-- column: hash
bytea
-- column: leaf
bigint
-- constraint: leaf_runs_are_apart
EXCLUDE USING gist (int8range(leaf, leaf + (length(hash) - 1) / 32, '[]'::text) WITH &&, int4range(epoch, epoch, '[]'::text) WITH &&)
-- constraint: leaf_runs_are_short
CHECK (length(hash) <= 1984)
-- constraint: seal_leaves_pkey
PRIMARY KEY (epoch, leaf)
-- index: seal_leaves_event_idx
CREATE INDEX seal_leaves_event_idx ON seal_leaves USING btree (event)
-- not-null rule: epoch
NOT NULL
-- not-null rule: event
NOT NULL
-- not-null rule: hash
NOT NULL
-- not-null rule: leaf
NOT NULL
-- table: seal_leaves
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON seal_leaves FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
