"""One unchanging, read-only snapshot of a venue's database."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial

from psycopg import sql

from ....domain.events import Recorded
from ....domain.table.coup_events import CoupOpened
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.quarantined import QuarantinedRows
from ....infrastructure.eventstore.recorder import NO_LIMIT, read_log, read_quarantines
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row, as_rows, fetch_rows, row_statements
from ....infrastructure.eventstore.store import Store
from ....infrastructure.postgres.database import Connection, translated
from ....projections.catalogue import TABLES
from ...days.closings import Closings
from ...days.copies import Copies

_SQL = row_statements(__file__)
_BATCH = 5000


class Snapshot:
    def __init__(self, connection: Connection, records: Records) -> None:
        self.connection = connection
        self.head: int
        self.is_replica: bool
        self.head, self.is_replica = connection.execute(_SQL["head"]).fetchall()[0]
        self.quarantined = QuarantinedRows(records, partial(read_quarantines, connection))
        self.quarantined.refresh()
        self.closings, self._records = Closings(connection, records), records
        self.copies = Copies(connection)

    def batches(self, after: int | None, last: int | None) -> Iterator[list[Row]]:
        """The rows between two positions. None is no bound, so a row with an absurd id is seen."""
        with self.connection.cursor("log", binary=True, row_factory=as_rows) as cursor:
            first = -NO_LIMIT - 1 if after is None else min(after + 1, NO_LIMIT)
            cursor.execute(_SQL["log"], (first, NO_LIMIT if last is None else last))
            while rows := cursor.fetchmany(_BATCH):
                yield rows

    def day_after(self, position: int) -> date | None:
        """The gaming day of the first true event past a position."""
        while rows := read_log(self.connection, position, 1):
            with suppress(DamagedLog):
                if not self.quarantined.stand_in_for(rows[0]):
                    return self._records.read(rows[0]).day
            position = rows[0].id
        return None

    def checked(
        self, stream: str, first: int, last: int, topics: Sequence[str] = ()
    ) -> list[Recorded]:
        """A stream's events and spent versions. A bad tag is an error."""
        given = {"stream": stream, "first": first, "last": last, "names": list(topics) or None}
        return self._read(fetch_rows(self.connection, _SQL["some"], given, prepare=False))

    def checked_versions(self, stream: str, versions: list[int]) -> list[Recorded]:
        return self._read(fetch_rows(self.connection, _SQL["versions"], (stream, versions)))

    def _read(self, rows: list[Row]) -> list[Recorded]:
        return [self.quarantined.stand_in_for(row) or self._records.read(row) for row in rows]

    def named(self, topic: str, holding: str, stream: str | None = None) -> Iterator[Recorded]:
        """The readable events of a name whose body holds a text. Without a stream, it is slow."""
        kind = topic.partition(".")[0]
        streams = (stream, stream) if stream else (f"{kind}:", f"{kind};")
        for row in fetch_rows(
            self.connection, _SQL["named"], (*streams, topic, holding.encode()), prepare=False
        ):
            with suppress(DamagedLog):
                if not self.quarantined.stand_in_for(row):
                    yield decode(row)

    def openings(self, stream: str, coup: str) -> Iterator[Recorded]:
        """The index is only a hint of where to look. Where it fails, the stream is searched."""
        for (version,) in self.connection.execute(_SQL["opening"], (coup,)).fetchall():
            yield from self.history(stream, version, version)
        yield from self.named(CoupOpened.topic, f'"{coup}"', stream)

    def history(self, stream: str, first: int = 1, last: int = NO_LIMIT) -> list[Recorded]:
        """A stream's events. Unreadable ones are left out here; check_play reports them.

        A table's include its spent versions, after which its transfers are named.
        """
        events = []
        for row in fetch_rows(self.connection, _SQL["history"], (stream, first, last)):
            with suppress(DamagedLog):
                spent = self.quarantined.stand_in_for(row)
                if not spent or stream.startswith("table:"):
                    events.append(spent or decode(row))
        return events

    def export(self) -> str:
        """A name by which another connection can share this snapshot, while this one lasts."""
        return str(self.connection.execute(_SQL["export"]).fetchall()[0][0])


@contextmanager
def snapshot_of(store: Store, exported: str | None = None) -> Iterator[Snapshot]:
    with translated(), store.database.connect() as connection, connection.transaction():
        connection.execute(_SQL["begin"])
        if exported:
            connection.execute(sql.SQL("SET TRANSACTION SNAPSHOT {}").format(exported))
        else:
            # A rebuild truncates, which would empty the projections even in an older snapshot.
            views = sql.SQL(", ").join(sql.Identifier(table.view) for table in TABLES)
            connection.execute(sql.SQL("LOCK TABLE {} IN ACCESS SHARE MODE").format(views))
        yield Snapshot(connection, store.records)
