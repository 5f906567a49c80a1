"""The log's recorder: eventsourcing's, with a faster insert that checks what was read."""

import time
from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from eventsourcing.persistence import IntegrityError, StoredEvent, Subscription
from eventsourcing.postgres import PostgresApplicationRecorder
from psycopg import Cursor

from ..postgres import arrays
from ..postgres.database import Connection, Database, translated
from .records import missing_version
from .rows import Row, fetch_rows, row_statements

_SQL = row_statements(__file__)
_POLL_SECONDS = 0.05
_POLLED_ROWS = 500
NO_LIMIT = 2**63 - 1


#: How many of the log's last rows the function ``append`` looks at for the gaming day.
TAIL = 8


class Mark(NamedTuple):
    """One stored event. While the log holds it, the log has lost nothing that came before it."""

    position: int
    tag: bytes


@dataclass(slots=True)
class Premises:
    """What some events were decided on. They are stored only if all of it still holds."""

    #: The version of every stream that was read.
    read: dict[str, int] = field(default_factory=dict)
    seen: Sequence[Mark] = ()
    #: What ``log_file`` gave when the log was last compared with the checkpoints.
    file: int | None = None
    #: The positions of rows near the end whose gaming day is not to be believed.
    unsound: Sequence[int] = ()
    #: This host's clock, and how far it may be from the database's.
    time: datetime | None = None
    tolerance: timedelta | None = None


class Conflict(IntegrityError):
    """Nothing was stored, because some of the premises no longer hold."""

    def __init__(
        self, restored: bool, stale: Sequence[str], day_is_over: bool, server_time: datetime | None
    ) -> None:
        super().__init__("the log has moved on")
        self.restored, self.stale, self.day_is_over = restored, stale, day_is_over
        #: The database's clock, if it is too far from this host's.
        self.server_time = server_time


class LogRecorder(PostgresApplicationRecorder):
    """It never retries: after a lost connection only the caller can look for its receipts."""

    def __init__(self, database: Database) -> None:
        super().__init__(database, events_table_name="events")
        self.database = database
        self._cursor: Cursor[Any] | None = None

    def insert_events(
        self,
        stored_events: Sequence[StoredEvent],
        *,
        premises: Premises | None = None,
        connection: Connection | None = None,
        **kwargs: Any,
    ) -> Sequence[int]:
        premises = premises or Premises()
        rows = [row if isinstance(row, Row) else _untagged(row) for row in stored_events]
        streams, versions, topics, states, _, key_ids, tags, days = (
            zip(*rows, strict=True) if rows else ((),) * len(Row._fields)
        )
        arguments = (
            arrays.texts(premises.read),
            arrays.bigints(premises.read.values()),
            arrays.bigints([mark.position for mark in premises.seen]),
            arrays.byteas([mark.tag for mark in premises.seen]),
            premises.file,
            rows[0].day if rows else None,
            arrays.bigints(premises.unsound),
            premises.time,
            premises.tolerance,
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
            [(*objections, last)] = cursor.execute(_SQL["append"], arguments).fetchall()
        if any(objections):
            raise Conflict(*objections)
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
    ) -> Sequence[Row]:
        bounds = (-1 if gt is None else gt, NO_LIMIT if lte is None else lte)
        query = _SQL["stream_backwards" if desc else "stream"]
        with self.database.get_connection() as connection:
            return fetch_rows(connection, query, (str(originator_id), *bounds, limit))

    def select_notifications(
        self,
        start: int | None,
        limit: int,
        stop: int | None = None,
        topics: Sequence[str] = (),
        *,
        inclusive_of_start: bool = True,
    ) -> Sequence[Row]:
        after = (start or 0) - inclusive_of_start
        with self.database.get_connection() as connection:
            return read_log(connection, after, limit, stop, topics)

    def subscribe(self, gt: int | None = None, topics: Sequence[str] = ()) -> Subscription[Any]:
        return _Polling(self, gt, topics)

    def max_notification_id(self) -> int | None:
        return self.head() or None

    def head(self) -> int:
        """The position of the latest event, or 0."""
        [(position,)] = self.database.rows(_SQL["head"])
        return int(position)

    def tail(self) -> list[Row]:
        with self.database.get_connection() as connection:
            return fetch_rows(connection, _SQL["tail"], (TAIL,))

    def streams_of(self, kind: str) -> list[Row]:
        """Every row of one kind of aggregate, in the log's order. It suits a small log."""
        with self.database.get_connection() as connection:
            return fetch_rows(connection, _SQL["streams_of"], (f"{kind}:", f"{kind};"))

    def quarantines(self) -> list[Row]:
        with self.database.get_connection() as connection:
            return read_quarantines(connection)


class _Polling(Subscription[LogRecorder]):
    """The library's subscription waits for a NOTIFY, which this log never sends."""

    def __init__(self, recorder: LogRecorder, gt: int | None, topics: Sequence[str]) -> None:
        super().__init__(recorder, gt, topics)
        self._unread: deque[Row] = deque()

    def __next__(self) -> Row:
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
    return fetch_rows(connection, _SQL["log"], given, prepare=False)


def check_versions(connection: Connection, rows: Sequence[Row]) -> None:
    """Stop if any of these consecutive rows of the log lacks the version before it."""
    latest: dict[str, int] = {}
    unsure = []
    for row in rows:
        stream, version = row.originator_id, row.originator_version
        if latest.get(stream, 0) != version - 1:
            unsure.append((row.id, stream, version))
        latest[stream] = version
    if unsure:
        columns = [list(column) for column in zip(*unsure, strict=True)]
        for position, stream, version in connection.execute(_SQL["hole"], columns, prepare=False):
            raise missing_version(stream, version - 1, position)


def first_events(connection: Connection, streams: Sequence[str]) -> list[Row]:
    return fetch_rows(connection, _SQL["firsts"], (list(streams),))


def _untagged(stored: StoredEvent) -> Row:
    """The library's recorder contract stores plain events. The mapper would refuse to read one."""
    return Row(str(stored.originator_id), stored.originator_version, stored.topic, stored.state, 0)


def read_quarantines(connection: Connection) -> list[Row]:
    return fetch_rows(connection, _SQL["quarantines"], ())


def log_file(connection: Connection) -> int:
    """The number of the file that holds the log. Loading a dump changes it."""
    [(number,)] = connection.execute(_SQL["file"]).fetchall()
    return int(number)
