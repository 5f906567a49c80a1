"""One unchanging, read-only snapshot of a venue's database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from psycopg import sql

from ....domain.events import Recorded
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.quarantined import QuarantinedRows
from ....infrastructure.eventstore.recorder import NO_LIMIT, read_quarantines
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row, as_rows, fetch_rows, row_statements
from ....infrastructure.eventstore.store import Store
from ....infrastructure.postgres.database import Connection, translated
from ....projections.catalogue import TABLES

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

    def batches(self) -> Iterator[list[Row]]:
        """The whole log. The query has no bounds on ids, so a row with an absurd id is seen too."""
        with self.connection.cursor("log", binary=True, row_factory=as_rows) as cursor:
            cursor.execute(_SQL["log"])
            while rows := cursor.fetchmany(_BATCH):
                yield rows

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

    def names_with(self, topic: str) -> set[str]:
        """The names of the aggregates that have such an event."""
        kind = topic.partition(".")[0]
        set_aside = [position for position, _ in self.quarantined.orders]
        given = (f"{kind}:", f"{kind};", topic, set_aside)
        found = self.connection.execute(_SQL["streams_with"], given)
        return {stream.partition(":")[2] for (stream,) in found}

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
