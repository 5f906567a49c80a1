-- Which keys are the venue's. A fingerprint is a hash, and gives no way to find its key. The venue
-- id is here because a creation that failed may have left rows in a schema that is used again.
CREATE TABLE enrolled_keys (
    venue_id text NOT NULL,
    purpose text NOT NULL,
    key_id integer NOT NULL,
    fingerprint bytea NOT NULL,
    time timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (venue_id, purpose, key_id)
);

-- Shoe keys that an operator has declared lost for good.
CREATE TABLE lost_shoe_keys (
    key_id integer PRIMARY KEY,
    time timestamptz NOT NULL DEFAULT clock_timestamp()
);

-- The highest id of each purpose that was in use before fingerprints were kept. Until such a key
-- is enrolled, this is what tells a host that lacks it from a row that names no real key.
-- Only this migration fills it, and no role is granted any right to it.
CREATE TABLE earlier_keys (
    purpose text PRIMARY KEY,
    key_id integer NOT NULL
);

WITH sealed AS NOT MATERIALIZED (
    SELECT * FROM events
    WHERE notification_id <= (SELECT max(event) FROM seal_checkpoints)
), sealed_tag AS (
    SELECT coalesce(max(key_id), 1) AS key_id FROM sealed
), used (purpose, key_id) AS (
    SELECT 'tag', key_id FROM sealed_tag
    UNION ALL
    -- The next key counts if a command, which is an event and a receipt, was stored under it.
    SELECT 'tag', max(key_id) FROM events WHERE key_id = (SELECT key_id + 1 FROM sealed_tag)
    HAVING count(*) > 1
    UNION ALL
    SELECT 'shoe', substring(encode(state, 'escape') FROM '"sealed_seed":"([0-9]{1,9}):')::integer
    FROM sealed WHERE topic = 'table.shoe_shuffled'
    UNION ALL
    SELECT 'request', substring(encode(state, 'escape') FROM '"request":"([0-9]{1,9}):')::integer
    FROM sealed WHERE topic = 'receipt.command_answered'
    UNION ALL
    SELECT 'seal', key_id FROM seal_keys
)
INSERT INTO earlier_keys SELECT purpose, max(key_id) FROM used WHERE key_id > 1 GROUP BY purpose;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON enrolled_keys
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON lost_shoe_keys
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- A key from before fingerprints that is not enrolled yet has only its purpose and id.
CREATE VIEW key_fingerprints AS
SELECT venue_id, purpose, key_id, fingerprint, keys.time AS enrolled,
       (SELECT time FROM lost_shoe_keys AS lost
        WHERE purpose = 'shoe' AND lost.key_id = keys.key_id) AS declared_lost
FROM enrolled_keys AS keys
FULL JOIN (
    SELECT purpose, generate_series(1, coalesce(key_id, 1)) AS key_id
    FROM unnest(ARRAY['tag', 'shoe', 'request', 'seal']) AS purpose
    LEFT JOIN earlier_keys USING (purpose)
) AS expected USING (purpose, key_id);
