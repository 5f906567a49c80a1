"""The writer's own aggregates. An entry may be stale: the insert is what finds that out."""

from collections import OrderedDict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar, cast

from ...domain.events import Aggregate
from ...domain.table.state import Table
from ...infrastructure.eventstore.recorder import Mark
from ...infrastructure.eventstore.repository import Aggregates

A = TypeVar("A", bound=Aggregate)

_CAPACITY = 50_000
SNAPSHOT_INTERVAL = 400


class _Held(NamedTuple):
    aggregate: Aggregate
    #: The version of its latest snapshot.
    snapshot: int


class AggregateCache:
    """A library's LRU cache could drop an aggregate in mid-batch, with changes not yet stored."""

    def __init__(self, aggregates: Aggregates) -> None:
        self._aggregates = aggregates
        self._held: OrderedDict[str, _Held] = OrderedDict()
        #: The latest event that was loaded. If the log still holds it, it holds all the others.
        self.furthest: Mark | None = None

    def get(self, kind: type[A], name: str, version: int | None = None) -> A:
        stream = kind.stream_of(name)
        if stream in self._held:
            self._held.move_to_end(stream)
            return cast(A, self._held[stream].aggregate)
        aggregate, snapshot, last = self._aggregates.fetch(kind, name, version)
        self._held[stream] = _Held(aggregate, snapshot)
        if last and last.tag and (self.furthest is None or last.position > self.furthest.position):
            self.furthest = Mark(last.position, last.tag)
        return aggregate

    def evict(self, streams: Iterable[str]) -> None:
        for stream in streams:
            self._held.pop(stream, None)

    def clear(self) -> None:
        self._held.clear()
        self.furthest = None

    def tidy(self, written: Iterable[str]) -> None:
        """After a commit: save the snapshots that are due, and drop the longest unused."""
        due = []
        for stream in filter(self._held.__contains__, written):
            aggregate, snapshot = self._held[stream]
            # A crowded table has a large snapshot, so it takes one less often.
            size = len(aggregate.patrons) if isinstance(aggregate, Table) else 0
            if aggregate.version - snapshot >= SNAPSHOT_INTERVAL + size:
                due.append(aggregate)
                self._held[stream] = _Held(aggregate, aggregate.version)
        if due:
            self._aggregates.snapshots.put(due)
        while len(self._held) > _CAPACITY:
            self._held.popitem(last=False)
