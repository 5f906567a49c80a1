-- Witnesses' cosignatures. Each row has the note too, so that it outlasts a rebuilt tree.
-- Nothing here is believed until its signature has been checked.
CREATE TABLE seal_cosignatures (
    epoch integer NOT NULL,
    size bigint NOT NULL,
    witness text NOT NULL,  -- its public key
    note text NOT NULL,
    line text NOT NULL,
    PRIMARY KEY (witness, epoch, size)
);
CREATE INDEX ON seal_cosignatures (epoch, size);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seal_cosignatures
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE VIEW cosignatures AS SELECT epoch, size, witness, note, line FROM seal_cosignatures;
