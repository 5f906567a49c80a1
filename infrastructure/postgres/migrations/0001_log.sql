-- The log. Its first five columns are eventsourcing's.
CREATE TABLE events (
    originator_id text COLLATE "C" NOT NULL,
    originator_version bigint NOT NULL,
    topic text NOT NULL,
    state bytea NOT NULL,
    notification_id bigserial NOT NULL,
    gaming_day date,
    key_id integer,
    tag bytea,
    PRIMARY KEY (originator_id, originator_version)
);
CREATE UNIQUE INDEX events_in_order ON events (notification_id);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- Writers lock this empty table, so that commit order is id order. Locking the log itself would
-- need more than INSERT rights on it, and would wait behind ANALYZE.
CREATE TABLE gate () WITH (autovacuum_enabled = false);

-- A commit that wrote nothing does not wait for a synchronous standby. One that wrote here does.
CREATE TABLE heartbeat (beats bigint NOT NULL);
INSERT INTO heartbeat VALUES (0);

-- Stores the events, unless a stream that was read has moved on or the log is at a later day.
CREATE FUNCTION append(
    read_streams text[], read_versions bigint[], first_day date,
    streams text[], versions bigint[], topics text[], states bytea[],
    days date[], key_ids integer[], tags bytea[],
    OUT stale text[], OUT later_day date, OUT last bigint
) LANGUAGE plpgsql
SET lock_timeout = '30s' SET plan_cache_mode = force_generic_plan SET enable_seqscan = off
AS $$
BEGIN
    LOCK TABLE gate IN EXCLUSIVE MODE;
    stale := ARRAY(
        SELECT seen.stream
        FROM (SELECT unnest(read_streams), unnest(read_versions)) AS seen (stream, version)
        WHERE seen.version <> coalesce((
            SELECT originator_version FROM events WHERE originator_id = seen.stream
            ORDER BY originator_version DESC LIMIT 1
        ), 0)
    );
    SELECT gaming_day INTO later_day FROM events ORDER BY notification_id DESC LIMIT 1;
    IF (later_day > first_day) IS NOT TRUE THEN
        later_day := NULL;
    END IF;
    IF cardinality(stale) > 0 OR later_day IS NOT NULL THEN
        RETURN;
    ELSIF cardinality(streams) = 0 THEN
        UPDATE heartbeat SET beats = beats + 1;
        RETURN;
    END IF;
    -- Side by side, the arrays are read in step and never copied to a temporary store.
    INSERT INTO events (originator_id, originator_version, topic, state, gaming_day, key_id, tag)
    SELECT unnest(streams), unnest(versions), unnest(topics), unnest(states), unnest(days),
           unnest(key_ids), unnest(tags);
    -- Under the gate, these events' ids follow one another.
    last := currval('events_notification_id_seq');
END $$;

-- Only a cache: any row may be deleted at any time.
CREATE TABLE snapshots (
    stream text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL,
    layout text NOT NULL,
    state bytea NOT NULL,
    key_id integer NOT NULL,
    tag bytea NOT NULL
);

-- Names and free text, which can be erased. Events hold only their salted hashes.
CREATE TABLE texts (
    id bigserial UNIQUE,
    hash text COLLATE "C" PRIMARY KEY,
    salt bytea NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    content text NOT NULL
);
CREATE INDEX texts_by_subject ON texts (subject);

-- "AB 123-456" and "ab123456" are one document, and "-" is none.
CREATE FUNCTION comparable(value text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN nullif(upper(regexp_replace(value, '[[:space:]./_-]', '', 'g')), '');

CREATE INDEX identities_by_number ON texts (comparable(content::jsonb ->> 'patron_number'))
    WHERE kind = 'identity';
CREATE INDEX identities_by_document ON texts (comparable(content::jsonb ->> 'document'))
    WHERE kind = 'identity';

-- How far each projection has read, in eventsourcing's columns.
CREATE TABLE tracking (
    application_name text PRIMARY KEY,
    notification_id bigint NOT NULL
);

CREATE VIEW records AS
SELECT notification_id AS event, originator_id AS stream, originator_version AS version,
       topic AS name, state AS body, gaming_day, key_id, tag
FROM events;

CREATE VIEW notes AS
SELECT hash, salt, kind, subject, content FROM texts WHERE kind <> 'identity';

CREATE VIEW projection_positions AS
SELECT application_name AS projection, notification_id AS event FROM tracking;

CREATE VIEW schema_versions AS
SELECT number, name, applied FROM migrations;
