"""What someone with the database's superuser, and perhaps the keys, could do to a test's venue."""

import json


def rewrite(house, topic, *, retag=True, nth=0, **changes):
    """Change fields of the nth event of a name. Returns its position."""
    position, stream, version, state, key_id, tag = house.sql(
        "SELECT notification_id, originator_id, originator_version, state, key_id, tag FROM events"
        " WHERE topic = %s ORDER BY notification_id",
        (topic,),
    )[nth]
    body = json.loads(state)
    body["data"].update(changes)
    state = json.dumps(body, separators=(",", ":")).encode()
    if retag:
        records = house.context.store.records
        key_id, tag = records.tag(records.record(stream, version, topic, state))
    house.sql(
        "UPDATE events SET state = %s, key_id = %s, tag = %s WHERE notification_id = %s",
        (state, key_id, tag, position),
    )
    return position


COPY = """
INSERT INTO events (originator_id, originator_version, topic, state, gaming_day, key_id, tag,
                    notification_id)
SELECT coalesce(%(stream)s, originator_id), %(version)s, topic, coalesce(%(body)s, state),
       coalesce(%(day)s, gaming_day), %(key)s, tag,
       coalesce(%(event)s, nextval('events_notification_id_seq'))
FROM events WHERE topic = %(topic)s ORDER BY notification_id DESC LIMIT 1 RETURNING notification_id
"""


def forge(house, topic, stream, *, skip=0, **changes):
    """Copy the latest event of a name to the end of a stream. Returns its position."""
    [(last,)] = house.sql("SELECT max(version) FROM records WHERE stream = %s", (stream,))
    given = dict.fromkeys(("body", "day", "event")) | {"key": 1, "version": (last or 0) + 1 + skip}
    return house.sql(COPY, given | {"topic": topic, "stream": stream} | changes)[0][0]
