-- Written by write_expected.py from the migrations. Never run.
-- function: append(text[], bigint[], bigint[], bytea[], bigint, date, bigint[], timestamp with time zone, interval, text[], bigint[], text[], bytea[], date[], integer[], bytea[])
(read_streams text[], read_versions bigint[], seen_events bigint[], seen_tags bytea[], seen_file bigint, first_day date, unsound bigint[], host_time timestamp with time zone, tolerance interval, streams text[], versions bigint[], topics text[], states bytea[], days date[], key_ids integer[], tags bytea[], OUT restored boolean, OUT stale text[], OUT day_is_over boolean, OUT server_time timestamp with time zone, OUT last bigint)
 RETURNS record
 LANGUAGE plpgsql
 SET lock_timeout TO '30s'
 SET plan_cache_mode TO 'force_generic_plan'
 SET enable_seqscan TO 'off'
AS $function$
DECLARE
    head bigint;
BEGIN
    -- Whoever holds the gate stops every other writer, so a frozen process must lose it.
    PERFORM set_config('idle_in_transaction_session_timeout', '30s', true);
    LOCK TABLE gate IN EXCLUSIVE MODE;
    SELECT
        -- Loading a dump makes a new file, even where the server is never restarted.
        coalesce(seen_file <> pg_relation_filenode('events')::bigint, false) OR EXISTS (
            SELECT FROM (SELECT unnest(seen_events), unnest(seen_tags)) AS seen (event, tag)
            WHERE seen.tag IS DISTINCT FROM (
                SELECT tag FROM events WHERE notification_id = seen.event LIMIT 1
            )
        ),
        ARRAY(
            SELECT seen.stream
            FROM (SELECT unnest(read_streams), unnest(read_versions)) AS seen (stream, version)
            WHERE seen.version <> greatest(0, (
                SELECT originator_version FROM events WHERE originator_id = seen.stream
                ORDER BY originator_version DESC LIMIT 1
            ))
        ),
        coalesce(max(gaming_day) FILTER (WHERE notification_id <> ALL (unsound)) > first_day, false),
        CASE WHEN clock_timestamp() NOT BETWEEN host_time - tolerance AND host_time + tolerance
            THEN clock_timestamp()
        END,
        max(notification_id)
    INTO restored, stale, day_is_over, server_time, head
    -- More rows than one, since the last may be forged. TAIL in recorder.py is the same number.
    FROM (
        SELECT notification_id, gaming_day FROM events ORDER BY notification_id DESC LIMIT 8
    ) AS tail;
    IF restored OR cardinality(stale) > 0 OR day_is_over OR server_time IS NOT NULL THEN
        RETURN;
    ELSIF cardinality(streams) = 0 THEN
        UPDATE heartbeat SET beats = beats + 1;
        RETURN;
    END IF;
    -- A row that was inserted by hand may have an id that the sequence has not reached.
    IF head > coalesce(pg_sequence_last_value('events_notification_id_seq'), 0) THEN
        PERFORM setval('events_notification_id_seq', head);
    END IF;
    -- Side by side, the arrays are read in step and never copied to a temporary store.
    INSERT INTO events (originator_id, originator_version, topic, state, gaming_day, key_id, tag)
    SELECT unnest(streams), unnest(versions), unnest(topics), unnest(states), unnest(days),
           unnest(key_ids), unnest(tags);
    -- Under the gate, these events' ids follow one another.
    last := currval('events_notification_id_seq');
END $function$
