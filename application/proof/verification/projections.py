"""Each projection's rows against what the same code gives for the same events."""

from itertools import zip_longest

from psycopg import sql

from ....domain.events import Recorded
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.postgres.database import Connection
from ....infrastructure.postgres.sql import statements
from ....projections.catalogue import PROJECTIONS, Projector
from ....projections.copy_text import copy_text
from ....projections.follower import positions
from ....projections.projection import ProjectionTable
from .findings import Report

_SQL = {name: sql.SQL(text.decode()) for name, text in statements(__file__).items()}


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.split("\n")[:-1]]


def _event_of(line: str | None) -> int:
    return NO_LIMIT if line is None else int(line.partition("\t")[0])


class ProjectionChecks:
    def __init__(
        self, connection: Connection, after: int | None, balances: dict[str, int], report: Report
    ) -> None:
        """It starts past the position ``after``, where the ledger had these balances."""
        self._connection, self._findings = connection, report.findings
        self._positions = positions(connection)
        self._projector = Projector(balances)
        self.topics = frozenset(self._projector.topics)
        self._start = after
        self._after = -NO_LIMIT if after is None else after
        #: The event of each table's next row when that was last asked. None if it has no more.
        self._next_row: dict[ProjectionTable, int | None] = {}

    def check(self, events: list[Recorded], last: int) -> None:
        """The next events, and every stored row that names a position up to ``last``."""
        wanted = self._after < max(self._positions.values())
        if wanted and self._start is not None:
            for resumed in self._projector.projections:
                resumed.resume(self._connection, events, self._start)
        rows = self._projector.project(events if wanted else (), {})
        for projection in PROJECTIONS:
            reached = self._positions[projection.name]
            for table in projection.tables:
                if not rows[table] and self._has_none(table, last):
                    continue
                due = copy_text(rows[table])
                if reached < last:
                    due = "".join(line for line in _lines(due) if _event_of(line) <= reached)
                stored = self._stored(table, last, due.count("\n") + 1)
                if stored != due:
                    self._explain(table, _lines(stored), _lines(due))
        self._after = last

    def _has_none(self, table: ProjectionTable, last: int) -> bool:
        """Most tables have no row in most batches, and are asked only when their next one is."""
        event = self._next_row.get(table, self._after)
        if event is not None and event <= self._after:
            query = _SQL["next_row"].format(view=sql.Identifier(table.view))
            [(event,)] = self._connection.execute(query, (self._after,), prepare=False)
            self._next_row[table] = event
        return event is None or event > last

    def _stored(self, table: ProjectionTable, last: int, most: int) -> str:
        statement = _SQL["lines"].format(
            view=sql.Identifier(table.view),
            after=self._after,
            last=last,
            order=sql.SQL(table.order),
            most=most,
        )
        with self._connection.cursor().copy(statement) as copy:
            return b"".join(copy).decode(errors="replace")

    def _explain(self, table: ProjectionTable, stored: list[str], due: list[str]) -> None:
        pair = next(((has, want) for has, want in zip_longest(stored, due) if has != want), None)
        has, want = pair or (None, None)
        if _event_of(has) < _event_of(want):
            event, wrong = _event_of(has), "has a row for event {} that the log does not give"
        elif _event_of(has) > _event_of(want):
            event, wrong = _event_of(want), "lacks a row that event {} gives"
        else:
            event, wrong = _event_of(has), "has a row that differs from what event {} gives"
        message = f"the projection {table.view} {wrong.format(event)}"
        if has and want and _event_of(has) == _event_of(want):
            cells = zip(has[:-1].split("\t"), want[:-1].split("\t"), strict=False)
            for cell, due_cell in cells:
                if cell != due_cell:
                    message += f": {cell[:200]} in place of {due_cell[:200]}"
                    break
        self._findings.add(event, "wrong_projection", message)

    def finish(self, head: int) -> None:
        self.check([], NO_LIMIT)
        for name, reached in self._positions.items():
            if reached > head:
                wrong = f"has read up to event {reached}, but the log ends at event {head}"
                self._findings.add(None, "log_cut", f"the projection {name} {wrong}")
