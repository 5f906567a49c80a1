"""The tables as readers see them: committed events only, never the writer's work in hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock

from ...domain.refusal import NotFound
from ...domain.table.state import Table
from ...infrastructure.eventstore.store import Store
from ...infrastructure.postgres.sql import statements

_SQL = statements(__file__)
#: Further behind than this, a snapshot is the shorter way.
_MOST_TO_FOLD = 500


@dataclass
class _Held:
    table: Table
    lock: Lock = field(default_factory=Lock)


class LiveTables:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: dict[str, _Held] = {}

    def names(self) -> list[str]:
        store = self._store
        store.quarantined.refresh()
        set_aside = {position for position, _ in store.quarantined.orders}
        return [
            name
            for name, first in store.database.rows(_SQL["names"])
            if first not in set_aside or store.repository.load(Table, name).exists
        ]

    @contextmanager
    def current(self, name: str) -> Iterator[Table]:
        """The table, up to date. Keep nothing of it after the block."""
        name = name.strip().upper()
        held = self._held.get(name)
        if held is None:
            table = self._store.repository.load(Table, name) if name.isprintable() else None
            if table is None or not table.exists:
                raise NotFound("unknown_table", f"there is no table {name[:40]!r}")
            held = self._held.setdefault(name, _Held(table))
        with held.lock:
            held.table = self._caught_up(held.table)
            yield held.table

    def _caught_up(self, table: Table) -> Table:
        aggregates, last = self._store.repository, table.version + _MOST_TO_FOLD
        events = list(aggregates.versions(table.stream, table.version - 1, last))
        # After a restore, the event that was folded last may be gone, or be another.
        if not events or events[0].time != table.time or events[-1].version == last:
            return aggregates.load(Table, table.name)
        for recorded in events[1:]:
            table.fold(recorded)
        return table
