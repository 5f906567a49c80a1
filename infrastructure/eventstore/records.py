"""Events as bytes: the JSON body, the record that is tagged and sealed, and the tag."""

import hmac
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache
from typing import Any, Literal

from pydantic import AwareDatetime, TypeAdapter, ValidationError
from pydantic_core import to_json
from typing_extensions import TypedDict

from ...domain.events import Recorded
from ...domain.framing import frame
from ...domain.registry import EVENTS
from ..crypto.keys import Keyring, MissingKey
from ..errors import DamagedLog

EVENT_LABEL = b"croupier-event-v1"

#: Position, stream, version, name, body, key id and tag, as the log's table holds them.
Row = tuple[int, str, int, str, bytes, int, bytes]


def encode(recorded: Recorded) -> bytes:
    event = recorded.event
    head = _head(
        event.schema_version, recorded.time, recorded.day, recorded.actor, recorded.command
    )
    return b'%b,"data":%b}' % (head, event.__pydantic_serializer__.to_json(event))


@lru_cache(8)
def _head(schema: int, time: AwareDatetime, day: date, actor: str, command: str) -> bytes:
    fields = {
        "schema": schema,
        "time": time.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "day": day.isoformat(),
        "actor": actor,
        "command": command,
    }
    return to_json(fields)[:-1]


@cache
def body_type(topic: str) -> TypeAdapter[Any]:
    event = EVENTS[topic]
    fields = {
        "schema": Literal[event.schema_version],
        "time": AwareDatetime,
        "day": date,
        "actor": str,
        "command": str,
        "data": event,
    }
    return TypeAdapter(TypedDict("Body", fields))  # type: ignore[operator]


@cache
def _parser(topic: str) -> Callable[[bytes], dict[str, Any]]:
    return body_type(topic).validator.validate_json


@cache
def _opening(topic: str) -> bytes:
    return b'{"schema":%d,' % EVENTS[topic].schema_version


def decode(position: int, stream: str, version: int, topic: str, body: bytes) -> Recorded:
    try:
        read = _parser(topic)(body)
    except (KeyError, ValidationError) as error:
        raise _unreadable(name_event(position, stream, version, topic), error) from None
    time, day, actor, command = read["time"], read["day"], read["actor"], read["command"]
    return Recorded(stream, version, time, day, actor, command, read["data"], position)


def _unreadable(event: str, error: KeyError | ValidationError) -> DamagedLog:
    upgrade = "if a later release wrote it, upgrade Croupier"
    if isinstance(error, KeyError):
        return DamagedLog("unknown_event", f"{event} has an unknown name; {upgrade}")
    first = error.errors()[0]
    if first["loc"] == ("schema",):
        return DamagedLog("newer_event", f"{event} has an unknown schema version; {upgrade}")
    if first["loc"][-1:] == ("edition",):
        return DamagedLog("newer_event", f"{event} has rules of an unknown edition; {upgrade}")
    where = ".".join(map(str, first["loc"])) or "body"
    return DamagedLog("unreadable_event", f"{event} cannot be read: {where[:80]}: {first['msg']}")


def name_event(position: int, stream: str, version: int, topic: str) -> str:
    return f"event {position} ({topic[:60]}, version {version} of {stream[:60]})"


def missing_version(stream: str, version: int, before: int) -> DamagedLog:
    return DamagedLog(
        "missing_event", f"version {version} of {stream} is missing before event {before}"
    )


@lru_cache(1024)
def _framed(topic: str) -> bytes:
    return frame(topic.encode())


class Records:
    """Builds one venue's records and, given its keys, tags them and checks their tags."""

    def __init__(self, venue_id: str, keys: Keyring | None, label: bytes = EVENT_LABEL) -> None:
        self.venue_id = venue_id
        self.keys = keys
        self._start = frame(label, venue_id.encode())

    def record(self, stream: str, version: int, topic: str, body: bytes) -> bytes:
        """``frame`` of the six fields, written out because every event passes here."""
        name, number = stream.encode(), b"%d" % version
        return b"".join(
            (
                self._start,
                len(name).to_bytes(4),
                name,
                len(number).to_bytes(4),
                number,
                _framed(topic),
                len(body).to_bytes(4),
                body,
            )
        )

    def require_keys(self) -> Keyring:
        if self.keys is None:
            raise MissingKey("opened_without_keys", "open the venue with its keys to write to it")
        return self.keys

    def tag(self, record: bytes) -> tuple[int, bytes]:
        keys = self.require_keys()
        key_id = keys.current("tag")
        return key_id, keys.mac("tag", key_id, record)

    def checked(self, row: Row) -> bytes:
        """The row's record, if its tag is good or there are no keys to check it with."""
        _, stream, version, topic, body, key_id, tag = row
        record = self.record(stream, version, topic, body)
        if self.keys is None:
            return record
        try:
            # A row without a key id was never tagged: it is forged, and no key is missing.
            good = key_id > 0 and hmac.compare_digest(tag, self.keys.mac("tag", key_id, record))
        except MissingKey as error:
            message = f"{name_event(*row[:4])} cannot be checked: {error.message}"
            raise MissingKey(error.code, message) from None
        if not good:
            raise DamagedLog(
                "bad_tag",
                f"{name_event(*row[:4])} does not match its tag: it was altered, moved or forged",
            )
        return record

    def pass_over(self, row: Row) -> None:
        """Stop where ``read`` would at a bad tag, name or schema version, without parsing."""
        self.checked(row)
        if row[3] not in EVENTS or not row[4].startswith(_opening(row[3])):
            decode(*row[:5])

    def read(self, row: Row) -> Recorded:
        self.checked(row)
        return decode(row[0], row[1], row[2], row[3], row[4])
