"""The repository: every aggregate is loaded here."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar, cast

from eventsourcing.application import AggregateNotFoundError, Repository, project_aggregate
from eventsourcing.persistence import EventStore

from ...domain.events import AGGREGATE_KINDS, Aggregate, Recorded
from ..errors import DamagedLog
from .records import missing_version
from .snapshots import Snapshots

A = TypeVar("A", bound=Aggregate)

_PAGE = 2000


class Aggregates(Repository[str]):
    """It reads page by page and checks versions, which the library's own would not.

    It caches nothing, since the library's cache would deep-copy a table on every read.
    """

    def __init__(self, events: EventStore[str], snapshots: Snapshots) -> None:
        super().__init__(events)
        self.snapshots = snapshots

    def get(
        self,
        aggregate_id: str,
        *,
        version: int | None = None,
        projector_func: Any = project_aggregate,
        fastforward_skipping: bool = False,
        deepcopy_from_cache: bool = True,
    ) -> Any:
        """The library's way to load, by a stream's name such as ``table:T1``."""
        kind, _, name = aggregate_id.partition(":")
        if kind not in AGGREGATE_KINDS or not name.isprintable():
            found = None
        elif projector_func is project_aggregate:
            loaded = self.load(AGGREGATE_KINDS[kind], name, version)
            found = loaded if loaded.version else None
        else:
            found = projector_func(None, self.history(aggregate_id, last=version))
        if found is None:
            raise AggregateNotFoundError(f"{aggregate_id!r} has no events")
        return found

    def load(self, kind: type[A], name: str, version: int | None = None) -> A:
        """Like ``get``, but an aggregate that has no events comes back at version 0."""
        return self.advance(self.start(kind, name, version), version)

    def load_as_of(self, kind: type[A], name: str, time: datetime) -> A:
        aggregate = self.start(kind, name)
        if aggregate.time and aggregate.time > time:
            aggregate = kind(name=name)
        for recorded in self.history(aggregate.stream, aggregate.version):
            if recorded.time > time:
                break
            aggregate.fold(recorded)
        return aggregate

    def start(self, kind: type[A], name: str, version: int | None = None) -> A:
        """From where to fold: a snapshot, or the empty aggregate."""
        return self.snapshots.get(kind, name, version) or kind(name=name)

    def advance(self, aggregate: A, version: int | None = None) -> A:
        for recorded in self.history(aggregate.stream, aggregate.version, version):
            aggregate.fold(recorded)
        return aggregate

    def history(self, stream: str, after: int = 0, last: int | None = None) -> Iterator[Recorded]:
        """A stream's events in order. It stops at a missing version."""
        while True:
            got = self.event_store.get(stream, gt=after, lte=last, limit=_PAGE)
            page = list(cast(Iterable[Recorded], got))
            for recorded in page:
                after += 1
                if recorded.version != after:
                    raise missing_version(stream, after, recorded.position)
                yield recorded
            if len(page) < _PAGE:
                return

    def event(self, stream: str, version: int) -> Recorded:
        for recorded in self.history(stream, version - 1, version):
            return recorded
        raise DamagedLog("missing_event", f"version {version} of {stream} is missing")
