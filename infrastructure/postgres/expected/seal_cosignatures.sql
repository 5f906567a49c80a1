-- Written by write_expected.py from the migrations. Never run.
-- column: epoch
integer
-- column: line
text
-- column: note
text
-- column: size
bigint
-- column: witness
text
-- constraint: seal_cosignatures_pkey
PRIMARY KEY (witness, epoch, size)
-- index: seal_cosignatures_epoch_size_idx
CREATE INDEX seal_cosignatures_epoch_size_idx ON seal_cosignatures USING btree (epoch, size)
-- not-null rule: epoch
NOT NULL
-- not-null rule: line
NOT NULL
-- not-null rule: note
NOT NULL
-- not-null rule: size
NOT NULL
-- not-null rule: witness
NOT NULL
-- table: seal_cosignatures
LOGGED
-- trigger: append_only
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON seal_cosignatures FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()
