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
