"""The writer's own aggregates. An entry may be stale: the insert is what finds that out."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import TypeVar, cast

from ...domain.events import Aggregate
from ...domain.table.state import Table
from ...infrastructure.eventstore.repository import Aggregates

A = TypeVar("A", bound=Aggregate)

_CAPACITY = 50_000
SNAPSHOT_INTERVAL = 400


class AggregateCache:
    def __init__(self, aggregates: Aggregates) -> None:
        self._aggregates = aggregates
        #: Each aggregate, and the version of its latest snapshot.
        self._held: OrderedDict[str, tuple[Aggregate, int]] = OrderedDict()

    def get(self, kind: type[A], name: str, version: int | None = None) -> A:
        stream = kind.stream_of(name)
        if stream in self._held:
            self._held.move_to_end(stream)
            return cast(A, self._held[stream][0])
        aggregate = self._aggregates.start(kind, name, version)
        snapshot = aggregate.version
        self._held[stream] = (self._aggregates.advance(aggregate, version), snapshot)
        return aggregate

    def evict(self, streams: Iterable[str]) -> None:
        for stream in streams:
            self._held.pop(stream, None)

    def clear(self) -> None:
        self._held.clear()

    def tidy(self, written: Iterable[str]) -> None:
        """After a commit: save the snapshots that are due, and drop the longest unused."""
        due = []
        for stream in written:
            aggregate, snapshot = self._held[stream]
            # A crowded table has a large snapshot, so it takes one less often.
            size = len(aggregate.patrons) if isinstance(aggregate, Table) else 0
            if aggregate.version - snapshot >= SNAPSHOT_INTERVAL + size:
                due.append(aggregate)
                self._held[stream] = (aggregate, aggregate.version)
        if due:
            self._aggregates.snapshots.put(due)
        while len(self._held) > _CAPACITY:
            self._held.popitem(last=False)
