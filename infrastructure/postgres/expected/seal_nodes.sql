-- Written by write_expected.py from the migrations. Never run.
-- column: epoch
integer
-- column: hash
bytea
-- column: height
integer
-- column: place
bigint
-- constraint: node_runs_are_apart
EXCLUDE USING gist (int8range(place, place + (length(hash) - 1) / 32, '[]'::text) WITH &&, int4range(height, height, '[]'::text) WITH &&, int4range(epoch, epoch, '[]'::text) WITH &&)
-- constraint: node_runs_are_short
CHECK (length(hash) <= 1984)
-- constraint: seal_nodes_pkey
PRIMARY KEY (epoch, height, place)
-- not-null rule: epoch
NOT NULL
-- not-null rule: hash
NOT NULL
-- not-null rule: height
NOT NULL
-- not-null rule: place
NOT NULL
-- table: seal_nodes
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON seal_nodes FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
