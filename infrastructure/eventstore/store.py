"""One venue's event store: an eventsourcing Application built on the tagged log."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar, cast

from eventsourcing.application import Application, Repository
from eventsourcing.persistence import JSONTranscoder, Mapper, StoredEvent
from eventsourcing.utils import Environment, EnvType

from ...domain.events import Aggregate, Recorded
from ..errors import DamagedLog
from ..postgres.database import Database
from .recorder import LogRecorder, StoredRow, TaggedEvent
from .records import Records, encode, missing_version
from .snapshots import Snapshots

A = TypeVar("A", bound=Aggregate)

_PAGE = 2000


class TaggingMapper(Mapper[str]):
    """Tags each event on its way in, and stops at a bad tag on the way out."""

    def __init__(self, records: Records) -> None:
        super().__init__(JSONTranscoder())
        self._records = records

    def to_stored_event(self, domain_event: Any) -> Any:
        recorded: Recorded = domain_event
        fields = (recorded.stream, recorded.version, recorded.event.topic, encode(recorded))
        return TaggedEvent(*fields, recorded.day, *self._records.tag(self._records.record(*fields)))

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return self._records.read(cast(StoredRow, stored_event).row)


class Aggregates(Repository[str]):
    """Loads aggregates page by page, checking versions. It caches none: the writer does that."""

    def __init__(self, store: "Store") -> None:
        super().__init__(store.events)
        self.snapshots = Snapshots(store.database, store.records)

    def history(self, stream: str, after: int = 0, last: int | None = None) -> Iterator[Recorded]:
        """A stream's events in order. The table would accept a hole; this does not."""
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

    def start(self, kind: type[A], name: str, version: int | None = None) -> A:
        """From where to fold: a snapshot, or the empty aggregate."""
        return self.snapshots.get(kind, name, version) or kind(name=name)

    def advance(self, aggregate: A, version: int | None = None) -> A:
        for recorded in self.history(aggregate.stream, aggregate.version, version):
            aggregate.fold(recorded)
        return aggregate

    def load(self, kind: type[A], name: str, version: int | None = None) -> A:
        """An aggregate that has no events comes back at version 0."""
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


class Store(Application[str]):
    """Every part is built here. Left to the environment, the library would store in memory."""

    recorder: LogRecorder

    def __init__(self, database: Database, records: Records) -> None:
        self.database, self.records = database, records
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return Environment(name, {})

    def construct_mapper(self) -> Mapper[str]:
        return TaggingMapper(self.records)

    def construct_recorder(self) -> LogRecorder:
        return LogRecorder(self.database)

    def construct_repository(self) -> Aggregates:
        return Aggregates(self)

    @property
    def aggregates(self) -> Aggregates:
        return cast(Aggregates, self.repository)

    def close(self) -> None:
        super().close()
        self.database.close()
