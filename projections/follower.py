"""Keeps the projections up with the log. It polls, because a notification can be missed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, cast

from eventsourcing.persistence import Tracking
from eventsourcing.postgres import PostgresTrackingRecorder
from psycopg import sql

from ..domain.events import Recorded
from ..infrastructure.errors import DamagedLog
from ..infrastructure.eventstore.recorder import check_versions
from ..infrastructure.eventstore.rows import Row
from ..infrastructure.eventstore.store import Store
from ..infrastructure.postgres.database import Connection, Database, NotPermitted
from ..infrastructure.postgres.sql import statements
from .catalogue import PROJECTIONS, TABLES, Projector
from .copy_text import copy_text
from .projection import ProjectionTable, Rows

#: Told how far the work has come, and how far it has to go.
Progress = Callable[[int, int], None]
#: The text that COPY takes, for each table that has new rows.
_Load = Mapping[ProjectionTable, str]

_SQL = statements(__file__)
_BATCH = 4000
#: A rebuild stores this many batches at a time. With fewer, its threads wait for each other.
_BATCHES_A_LOAD = 5


@dataclass(frozen=True)
class Reach:
    """How much of the log the projections hold."""

    position: int
    head: int
    #: The gaming day of the log's latest event. Earlier days are final.
    open_day: date | None
    #: Why they stop short, where a row with a bad tag is in the way.
    damage: DamagedLog | None = None

    @property
    def is_behind(self) -> bool:
        return self.position < self.head


class _Step(NamedTuple):
    position: int
    damage: DamagedLog | None


class _Positions(PostgresTrackingRecorder):
    def __init__(self, database: Database) -> None:
        super().__init__(database, tracking_table_name="tracking")

    def advance(self, connection: Connection, name: str, position: int) -> None:
        self._insert_tracking(connection.cursor(), Tracking(name, position))


def positions(connection: Connection) -> dict[str, int]:
    stored = dict(connection.execute(_SQL["positions"]).fetchall())
    return {projection.name: stored.get(projection.name, 0) for projection in PROJECTIONS}


class Follower:
    """Any number may run, in any processes: each batch takes a lock and reads its position."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._positions = _Positions(store.database)

    def reach(self) -> Reach:
        head, day = self._store.recorder.head(), self._store.open_day()
        with self._store.database.get_connection() as connection:
            return Reach(min(positions(connection).values()), head, day)

    def catch_up(self, progress: Progress | None = None) -> Reach:
        """Read all that is in the log now, or all before a row whose tag is bad.

        A reader who may not write gets how far the projections have come.
        """
        reach = self.reach()
        if not reach.is_behind or self._store.records.keys is None:
            return reach
        try:
            with self._store.database.get_connection() as connection:
                position, damage = self._follow(connection, reach.head, progress)
        except NotPermitted:
            return reach
        return Reach(position, max(position, reach.head), reach.open_day, damage)

    def rebuild(self, progress: Progress | None = None) -> int:
        """Empty the projections and fill them again. Returns the position reached.

        It is one transaction, so readers wait for it and never see part of the rows.
        """
        self._store.records.require_keys()
        head = self._store.recorder.head()
        with self._store.database.get_connection() as connection, connection.transaction():
            connection.execute(_SQL["lock"])
            tables = sql.SQL(", ").join(sql.Identifier(table.name) for table in TABLES)
            connection.execute(sql.SQL("TRUNCATE {}").format(tables))
            connection.execute(_SQL["forget"])
            position = 0
            # PostgreSQL stores one load while the next is worked out.
            with ThreadPoolExecutor(1, "croupier-rebuild") as storing:
                stored = storing.submit(_insert, connection, {})
                for reached, load in self._loads(head, progress):
                    stored.result()
                    position, stored = reached, storing.submit(_insert, connection, load)
                stored.result()
            for projection in PROJECTIONS if position else ():
                self._positions.advance(connection, projection.name, position)
            return position

    def _loads(self, head: int, progress: Progress | None) -> Iterator[tuple[int, _Load]]:
        """All the rows from the start of the log, and the position that each load reaches."""
        projector, reached = Projector(), 0
        topics = frozenset(projector.topics)
        while True:
            load = defaultdict[ProjectionTable, str](str)
            for _ in range(_BATCHES_A_LOAD):
                if not (found := self._batch(reached, head)):
                    yield reached, load
                    return
                sound, events, damage = self._read(found, topics)
                with self._store.database.get_connection() as connection:
                    check_versions(connection, sound)
                if damage:
                    raise damage
                for table, text in _as_load(projector.project(events, {})).items():
                    load[table] += text
                reached = found[-1].id
                if progress:
                    progress(reached, head)
            yield reached, load

    def _batch(self, after: int, head: int) -> list[Row]:
        return cast(list[Row], self._store.notification_log.select(after + 1, _BATCH, head))

    def _follow(self, connection: Connection, head: int, progress: Progress | None) -> _Step:
        projector, reached, damage = Projector(), 0, None
        # While every batch from the first has been ours, the projections' memory is complete.
        from_start = True
        before = -1
        while before < reached < head and not damage:
            before = reached
            with connection.transaction():
                connection.execute(_SQL["lock"])
                done = positions(connection)
                from_start = from_start and set(done.values()) == {reached}
                reached, damage = self._step(
                    connection, projector, done, head, recall=not from_start
                )
            if progress:
                progress(min(reached, head), head)
        return _Step(reached, damage)

    def _step(
        self,
        connection: Connection,
        projector: Projector,
        done: dict[str, int],
        head: int,
        *,
        recall: bool,
    ) -> _Step:
        after = min(done.values())
        found = self._batch(after, head)
        # Never past the rows that were read: a failover may have lost the event at `head`.
        reached = found[-1].id if found else after
        sound, events, damage = self._read(found, frozenset(projector.topics))
        if damage:
            reached = sound[-1].id if sound else after
        check_versions(connection, sound)
        if recall and events:
            for projection in projector.projections:
                projection.recall(connection, events)
        _insert(connection, _as_load(projector.project(events, done)))
        for name, position in done.items():
            if position < reached:
                self._positions.advance(connection, name, reached)
        return _Step(reached, damage)

    def _read(
        self, rows: list[Row], wanted: frozenset[str]
    ) -> tuple[list[Row], list[Recorded], DamagedLog | None]:
        """The rows that are not quarantined, up to any bad tag, and the wanted events in them.

        Every row is checked, or a transfer could be hidden by changing its name.
        """
        records, sound, events = self._store.records, [], []
        for row in rows:
            try:
                if row.topic in wanted:
                    events.append(records.read(row))
                else:
                    records.pass_over(row)
                sound.append(row)
            except DamagedLog as error:
                if error.code != "bad_tag":
                    raise
                if not self._store.quarantined.excuse(row):
                    return sound, events, error
        return sound, events, None


def _as_load(rows: Rows) -> _Load:
    return {table: copy_text(new_rows) for table, new_rows in rows.items() if new_rows}


def _insert(connection: Connection, load: _Load) -> None:
    for table, text in load.items():
        statement = sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(table.name))
        with connection.cursor().copy(statement) as copy:
            copy.write(text)
