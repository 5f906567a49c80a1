"""The log's recorder: eventsourcing's, with a faster insert that checks what was read."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple
from uuid import UUID

from eventsourcing.persistence import IntegrityError, Notification, StoredEvent, Subscription
from eventsourcing.postgres import PostgresApplicationRecorder
from psycopg import Cursor

from ..postgres import arrays
from ..postgres.database import Connection, Database, translated
from ..postgres.sql import statements
from .records import Row, missing_version

_SQL = statements(__file__)
_POLL_SECONDS = 0.05
_POLLED_ROWS = 500
NO_LIMIT = 2**63 - 1


class TaggedEvent(NamedTuple):
    """The fields of a StoredEvent and then ours, in the order that the insert takes them."""

    originator_id: str
    originator_version: int
    topic: str
    state: bytes
    day: date | None = None
    key_id: int | None = None
    tag: bytes | None = None

    @classmethod
    def of(cls, stored: "StoredEvent | TaggedEvent") -> "TaggedEvent":
        if isinstance(stored, TaggedEvent):
            return stored
        return cls(str(stored.originator_id), stored.originator_version, stored.topic, stored.state)


@dataclass(frozen=True)
class StoredRow(Notification):
    row: Row


class Conflict(IntegrityError):
    """Nothing was stored, because these streams have moved on or the log is at a later day."""

    def __init__(self, stale: Sequence[str], later_day: date | None) -> None:
        super().__init__("the log has moved on")
        self.stale, self.later_day = stale, later_day


class LogRecorder(PostgresApplicationRecorder):
    """It never retries: after a lost connection only the caller can look for its receipts."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, events_table_name="events")
        self.database = database
        self._cursor: Cursor[Any] | None = None

    def insert_events(
        self,
        stored_events: Sequence[StoredEvent | TaggedEvent],
        *,
        read: Mapping[str, int] | None = None,
        connection: Connection | None = None,
        **kwargs: Any,
    ) -> Sequence[int]:
        """``read`` has the version of every stream that the events were decided on."""
        read = read or {}
        rows = list(map(TaggedEvent.of, stored_events))
        streams, versions, topics, states, days, key_ids, tags = (
            zip(*rows, strict=True) if rows else ((),) * len(TaggedEvent._fields)
        )
        arguments = (
            arrays.texts(read),
            arrays.bigints(read.values()),
            days[0] if days else None,
            arrays.texts(streams),
            arrays.bigints(versions),
            arrays.texts(topics),
            arrays.byteas(states),
            arrays.dates(days),
            arrays.integers(key_ids),
            arrays.byteas(tags),
        )
        borrowed = nullcontext(connection) if connection else self.database.get_connection()
        with translated(), borrowed as used:
            cursor = self._cursor_of(used) if connection else used.cursor(binary=True)
            stale, later_day, last = cursor.execute(_SQL["append"], arguments).fetchall()[0]
        if stale or later_day:
            raise Conflict(stale or (), later_day)
        return list(range(last - len(rows) + 1, last + 1)) if rows else []

    def _cursor_of(self, connection: Connection) -> Cursor[Any]:
        """A writer keeps its cursor, since a new one would look every type's adapter up again."""
        cursor = self._cursor
        if cursor is None or cursor.connection is not connection:
            cursor = self._cursor = connection.cursor(binary=True)
        return cursor

    def lock(self, connection: Connection) -> None:
        """Keep other writers out until the connection's transaction ends."""
        connection.execute(_SQL["lock"])

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredRow]:
        bounds = (-1 if gt is None else gt, NO_LIMIT if lte is None else lte)
        query = _SQL["stream_backwards" if desc else "stream"]
        return _wrap(self.database.rows(query, (str(originator_id), *bounds, limit)))

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Sequence[StoredRow]:
        after = (start or 0) - inclusive_of_start
        with self.database.get_connection() as connection:
            return _wrap(read_log(connection, after, limit, stop, topics))

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> Subscription[Any]:
        return _Polling(self, gt, topics)

    def max_notification_id(self) -> int | None:
        return self.head()[0] or None

    def head(self) -> tuple[int, date | None]:
        """The position and gaming day of the latest event."""
        rows = self.database.rows(_SQL["head"])
        return (rows[0][0], rows[0][1]) if rows else (0, None)


class _Polling(Subscription[LogRecorder]):
    """The library's subscription waits for a NOTIFY, which this log never sends."""

    def __init__(self, recorder: LogRecorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(recorder, gt, topics)
        self._unread: deque[StoredRow] = deque()

    def __next__(self) -> StoredRow:
        while not self._has_been_stopped:
            if self._unread:
                self._last_notification_id = self._unread[0].id
                return self._unread.popleft()
            start = (self._last_notification_id or 0) + 1
            self._unread += self._recorder.select_notifications(
                start, _POLLED_ROWS, topics=self._topics
            )
            if not self._unread:
                time.sleep(_POLL_SECONDS)
        raise StopIteration


def read_log(
    connection: Connection,
    after: int,
    limit: int,
    last: int | None = None,
    names: Sequence[str] = (),
) -> list[Row]:
    """The next rows in order. Ids have holes, so go on from the last one, never by a count."""
    last = NO_LIMIT if last is None else last
    given = {"after": after, "last": last, "names": list(names) or None, "limit": limit}
    return connection.execute(_SQL["log"], given, binary=True, prepare=False).fetchall()


def check_versions(connection: Connection, rows: Sequence[Row]) -> None:
    """Stop if any of these consecutive rows of the log lacks the version before it."""
    latest: dict[str, int] = {}
    unsure = []
    for position, stream, version, *_ in rows:
        if latest.get(stream, 0) != version - 1:
            unsure.append((position, stream, version))
        latest[stream] = version
    if unsure:
        columns = [list(column) for column in zip(*unsure, strict=True)]
        for position, stream, version in connection.execute(_SQL["hole"], columns, prepare=False):
            raise missing_version(stream, version - 1, position)


def first_events(connection: Connection, streams: Sequence[str]) -> list[Row]:
    return connection.execute(_SQL["firsts"], (list(streams),), binary=True).fetchall()


def _wrap(rows: Sequence[Any]) -> list[StoredRow]:
    return [StoredRow(row[1], row[2], row[3], row[4], row[0], row) for row in rows]
