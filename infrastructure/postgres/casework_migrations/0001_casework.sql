-- It runs after the venue's 0001_log and 0006_append, which make the log and its texts here too.
DROP VIEW notes, projection_positions;
DROP TABLE tracking;
DROP INDEX identities_by_number, identities_by_document;
DROP FUNCTION comparable;
-- `casework verify` expects this log to be defined exactly as the venue's is.
ALTER INDEX events_in_order SET (fillfactor = 100);

CREATE VIEW notes AS SELECT hash, salt, kind, subject, content FROM texts;

CREATE TABLE enrolled_keys (
    venue_id text NOT NULL,
    purpose text NOT NULL,
    key_id integer NOT NULL,
    fingerprint bytea NOT NULL,
    time timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (venue_id, purpose, key_id)
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON enrolled_keys
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE VIEW key_fingerprints AS
SELECT venue_id, purpose, key_id, fingerprint, time AS enrolled, NULL::timestamptz AS declared_lost
FROM enrolled_keys;

-- Who is signed in to the console's casework pages.
CREATE TABLE sign_ins (
    cookie_hash text PRIMARY KEY,
    holder text NOT NULL,
    used double precision NOT NULL,  -- POSIX seconds
    encrypted text NOT NULL
);

-- ANALYZE copies sample values into pg_statistic, where they would outlive an erasure.
ALTER TABLE texts ALTER content SET STATISTICS 0, ALTER salt SET STATISTICS 0;
