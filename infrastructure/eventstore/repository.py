"""The repository: every aggregate is loaded here."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar, cast

from eventsourcing.application import AggregateNotFoundError, Repository, project_aggregate
from eventsourcing.persistence import EventStore

from ...domain.events import AGGREGATE_KINDS, Aggregate, Recorded
from ...domain.venue.spent import VersionSpent
from ..errors import DamagedLog
from .records import missing_version
from .snapshots import Snapshots

A = TypeVar("A", bound=Aggregate)

_PAGE = 2000


class Fetched(NamedTuple, Generic[A]):
    aggregate: A
    #: The version of the snapshot that it was loaded from, or 0.
    snapshot: int
    last: Recorded | None


class Aggregates(Repository[str]):
    """It reads page by page and checks versions, which the library's own would not.

    It caches nothing, since the library's cache would deep-copy a table on every read.
    """

    def __init__(
        self,
        events: EventStore[str],
        snapshots: Snapshots,
        before_reading: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(events)
        self.snapshots, self._before_reading = snapshots, before_reading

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
            found = loaded if loaded.exists else None
        else:
            found = projector_func(None, self.versions(aggregate_id, last=version))
        if found is None:
            raise AggregateNotFoundError(f"{aggregate_id!r} has no events")
        return found

    def load(self, kind: type[A], name: str, version: int | None = None) -> A:
        """Like ``get``, but an aggregate that has no events comes back at version 0."""
        return self.fetch(kind, name, version).aggregate

    def fetch(self, kind: type[A], name: str, version: int | None = None) -> Fetched[A]:
        aggregate = self.start(kind, name, version)
        snapshot = aggregate.version
        events = self.versions(aggregate.stream, max(0, snapshot - 1), version)
        last = next(events, None) if snapshot else None
        if snapshot and (last is None or last.time != aggregate.time):
            # The snapshot is of events that a restore has since replaced.
            aggregate, snapshot = kind(name=name), 0
            events = self.versions(aggregate.stream, 0, version)
        for last in events:
            aggregate.fold(last)
        return Fetched(aggregate, snapshot, last)

    def load_as_of(self, kind: type[A], name: str, time: datetime) -> A:
        aggregate = self.start(kind, name)
        if aggregate.time and aggregate.time > time:
            aggregate = kind(name=name)
        for recorded in self.versions(aggregate.stream, aggregate.version):
            if recorded.time > time:
                break
            aggregate.fold(recorded)
        return aggregate

    def start(self, kind: type[A], name: str, version: int | None = None) -> A:
        """From where to fold: a snapshot, or the empty aggregate."""
        return self.snapshots.get(kind, name, version) or kind(name=name)

    def advance(self, aggregate: A, version: int | None = None) -> A:
        for recorded in self.versions(aggregate.stream, aggregate.version, version):
            aggregate.fold(recorded)
        return aggregate

    def history(self, stream: str, after: int = 0, last: int | None = None) -> Iterator[Recorded]:
        """A stream's events in order. It stops at a missing version."""
        found = self.versions(stream, after, last)
        return (recorded for recorded in found if type(recorded.event) is not VersionSpent)

    def versions(
        self, stream: str, after: int = 0, last: int | None = None, page_size: int = _PAGE
    ) -> Iterator[Recorded]:
        """The same, with a VersionSpent in the place of each quarantined row."""
        if self._before_reading:
            self._before_reading()
        count = page_size
        while count == page_size:
            page, count = self.event_store.get(stream, gt=after, lte=last, limit=page_size), 0
            for recorded in cast(Iterable[Recorded], page):
                if recorded.version != after + 1 and not _bridges(recorded, after):
                    raise missing_version(stream, after + 1, recorded.position)
                after, count = recorded.version, count + 1
                yield recorded

    def event(self, stream: str, version: int) -> Recorded:
        for recorded in self.history(stream, version - 1, version):
            return recorded
        raise DamagedLog("missing_event", f"version {version} of {stream} is missing")


def _bridges(recorded: Recorded, after: int) -> bool:
    """A quarantined row may have skipped versions, which are then spent as well."""
    return isinstance(recorded.event, VersionSpent) and recorded.event.after <= after
