"""An event as the JSON body that the log stores, and back. Old schema versions are upcast."""

from collections.abc import Callable, Mapping
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any, Literal

from pydantic import AwareDatetime, ConfigDict, TypeAdapter, ValidationError, with_config
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from ...domain.events import Event, Recorded
from ...domain.registry import EVENTS
from ..errors import DamagedLog
from .rows import Row

_UPGRADE = "if a later release wrote it, upgrade Croupier"


def encode(recorded: Recorded) -> bytes:
    event = recorded.event
    head = _head(
        event.schema_version, recorded.time, recorded.day, recorded.actor, recorded.command
    )
    return b'%b,"data":%b}' % (head, event.__pydantic_serializer__.to_json(event))


@lru_cache(8)
def _head(schema: int, time: datetime, day: date, actor: str, command: str) -> bytes:
    fields = {
        "schema": schema,
        "time": time.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "day": day.isoformat(),
        "actor": actor,
        "command": command,
    }
    return to_json(fields)[:-1]


def body_type(topic: str) -> TypeAdapter[Any]:
    """The body of an event at its current schema version."""
    return _body_of(EVENTS[topic])


def _body_of(event: type[Event]) -> TypeAdapter[Any]:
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
def _parser(event: type[Event]) -> Callable[[bytes], dict[str, Any]]:
    parse = _body_of(event).validator.validate_json
    return (lambda body: parse(_upcast(event, body))) if event.upcasts else parse


@cache
def _opening(event: type[Event]) -> bytes:
    return b'{"schema":%d,' % event.schema_version


@cache
def _in_parts(event: type[Event]) -> tuple[bytes, Callable[[bytes], Event]]:
    """How the body starts at the current schema version, and what parses its ``data``."""
    return _opening(event), TypeAdapter(event).validator.validate_json


@with_config(ConfigDict(extra="forbid"))
class _Shared(TypedDict):
    time: AwareDatetime
    day: date
    actor: str
    command: str


_parse_shared = TypeAdapter(_Shared).validator.validate_json


@lru_cache(64)
def _shared(fields: bytes) -> tuple[datetime, date, str, str]:
    """All of a command's events have the same, so most need only their ``data`` parsed."""
    found = _parse_shared(b"{%b}" % fields)
    return found["time"], found["day"], found["actor"], found["command"]


def is_current(row: Row) -> bool:
    """Whether the row has a known name and that event's current schema version. It is quick."""
    event = EVENTS.get(row.topic)
    return event is not None and row.state.startswith(_opening(event))


def decode(row: Row, known: Mapping[str, type[Event]] = EVENTS) -> Recorded:
    stream, version, topic, state, position, _, tag, _ = row
    event = known.get(topic)
    if event is None:
        raise DamagedLog("unknown_event", f"{row} has an unknown name; {_UPGRADE}")
    opening, parse_data = _in_parts(event)
    head, _, data = state.partition(b',"data":')
    if head.startswith(opening) and data.endswith(b"}"):
        try:
            time, day, actor, command = _shared(head[len(opening) :])
            found = parse_data(data[:-1])
            return Recorded(stream, version, time, day, actor, command, found, position, tag)
        except (LookupError, TypeError, ValueError):
            pass  # It is not laid out as ``encode`` does it, or is faulty. The whole decides.
    try:
        body = _parser(event)(state)
    except ValidationError as error:
        raise _unreadable(row, error) from None
    except (LookupError, TypeError, ValueError):
        wrong = "it does not fit its schema version"
        raise DamagedLog("unreadable_event", f"{row} cannot be read: {wrong}") from None
    time, day, actor, command = body["time"], body["day"], body["actor"], body["command"]
    return Recorded(stream, version, time, day, actor, command, body["data"], position, tag)


def _upcast(event: type[Event], stored: bytes) -> bytes:
    """The body as the current schema version would have it. The stored bytes never change."""
    if stored.startswith(_opening(event)):
        return stored
    body = from_json(stored)
    while upcast := event.upcasts.get(body["schema"]):
        body["schema"], body["data"] = body["schema"] + 1, upcast(body["data"])
    return to_json(body)


def _unreadable(row: Row, error: ValidationError) -> DamagedLog:
    first = error.errors()[0]
    if first["loc"] == ("schema",):
        return DamagedLog("newer_event", f"{row} has an unknown schema version; {_UPGRADE}")
    if first["loc"][-1:] == ("edition",):
        return DamagedLog("newer_event", f"{row} has rules of an unknown edition; {_UPGRADE}")
    where = ".".join(map(str, first["loc"])) or "body"
    return DamagedLog("unreadable_event", f"{row} cannot be read: {where[:80]}: {first['msg']}")
