"""One venue's event store: an eventsourcing Application on the tagged log."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple, cast

from eventsourcing.application import Application, project_aggregate
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import EventStore, JSONTranscoder, Mapper, Recording, StoredEvent
from eventsourcing.utils import Environment, EnvType

from ...domain.events import Recorded
from ..crypto.keys import MissingKey
from ..errors import DamagedLog
from ..postgres.database import Database
from .bodies import encode
from .quarantined import QuarantinedRows
from .recorder import LogRecorder
from .records import Records
from .repository import Aggregates
from .rows import Row, make_row
from .snapshots import Snapshots


class TaggingMapper(Mapper[str]):
    """Tags each event on its way in. On the way out it checks the tag, and upcasts."""

    def __init__(self, records: Records, quarantined: QuarantinedRows) -> None:
        super().__init__(JSONTranscoder())
        self._records, self._quarantined = records, quarantined

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> Row:
        recorded, records = cast(Recorded, domain_event), self._records
        fields = (recorded.stream, recorded.version, recorded.event.topic, encode(recorded))
        return make_row((*fields, 0, *records.tag(records.record(*fields)), recorded.day))

    def to_domain_event(self, stored_event: StoredEvent) -> Recorded:
        """A quarantined row comes back as a VersionSpent."""
        row = cast(Row, stored_event)
        # Without keys no tag is found bad, so the quarantines must be looked at first.
        if self._records.keys is None and (stand_in := self._quarantined.stand_in_for(row)):
            return stand_in
        try:
            return self._records.read(row)
        except (DamagedLog, MissingKey):
            if stand_in := self._quarantined.excuse(row):
                return stand_in
            raise


class _TaggedEvents(EventStore[str]):
    def put(
        self, domain_events: Sequence[DomainEventProtocol[str]], **kwargs: Any
    ) -> list[Recording[str]]:
        """The library's own would drop the tags, and the mapper could not read its recordings."""
        rows = cast(list[Row], list(map(self.mapper.to_stored_event, domain_events)))
        positions = self.recorder.insert_events(rows, **kwargs) or ()
        return list(map(Recording, domain_events, map(Row.at, rows, positions)))


class Tail(NamedTuple):
    """The end of the log: its gaming day, and the rows there whose own day cannot be believed."""

    day: date | None
    unsound: list[int]


class Store(Application[str]):
    """Every part is built here. Left to the environment, the library would store in memory."""

    #: The most that ``notification_log`` gives at once.
    log_section_size = 5000
    recorder: LogRecorder

    def __init__(self, database: Database, records: Records) -> None:
        self.database, self.records = database, records
        # Followers keep their place under this name, so each venue has its own.
        self.name = database.schema
        self.quarantined = QuarantinedRows(records, LogRecorder(database).quarantines)
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        return Environment(name, {})

    def construct_mapper(self) -> Mapper[str]:
        return TaggingMapper(self.records, self.quarantined)

    def construct_recorder(self) -> LogRecorder:
        return LogRecorder(self.database)

    def construct_event_store(self) -> EventStore[str]:
        return _TaggedEvents(self.mapper, self.recorder)

    def construct_repository(self) -> Aggregates:
        before_reading = None if self.records.keys else self.quarantined.refresh
        return Aggregates(self.events, Snapshots(self.database, self.records), before_reading)

    @property
    def repository(self) -> Aggregates:
        return cast(Aggregates, super().repository)

    def take_snapshot(
        self, aggregate_id: str, version: int | None = None, projector_func: Any = project_aggregate
    ) -> None:
        """Snapshots are tagged like events, so they have a table of their own."""
        self.repository.snapshots.put([self.repository.get(aggregate_id, version=version)])

    def open_day(self) -> date | None:
        """The gaming day of the latest event. Earlier days are final."""
        return self.read_tail().day

    def read_tail(self) -> Tail:
        if self.records.keys is None:
            self.quarantined.refresh()
        days, unsound = [], []
        for row in self.recorder.tail():
            try:
                sound = not self.quarantined.stand_in_for(row) and self.records.read(row)
            except (DamagedLog, MissingKey):
                sound = False
            if sound:
                days.append(sound.day)
            if not sound or sound.day != row.day:
                unsound.append(row.id)
        return Tail(max(days, default=None), unsound)

    def close(self) -> None:
        super().close()
        self.database.close()
