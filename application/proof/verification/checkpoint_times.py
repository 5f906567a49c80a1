"""The time stored beside a checkpoint is not signed, so it is held against the times around it."""

from datetime import datetime

from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.rows import Row
from ....infrastructure.postgres.sql import statements
from ...writing.clocks import TOLERANCE
from .findings import Report
from .snapshot import Snapshot

_SQL = statements(__file__)


class CheckpointTimes:
    def __init__(self, snapshot: Snapshot, report: Report, *, simulation: bool) -> None:
        self._report, self._simulation = report, simulation
        self._set_aside = snapshot.quarantined.stand_in_for
        [(self._clocks_compared_since,)] = snapshot.connection.execute(_SQL["compared_since"])
        self.previous: datetime | None = None

    def check(self, name: str, time: datetime, last: Row) -> None:
        """Give the checkpoints in order, each with the last event that it covers."""
        dated = f"{name} is dated {time.isoformat(timespec='seconds')}"
        happened = self._time_of(last)
        if happened and time < happened - TOLERANCE:
            # A host whose clock was ahead could write, until inserts compared the two clocks.
            excused = self._clocks_compared_since and happened < self._clocks_compared_since
            listing = self._report.notes if excused else self._report.findings
            listing.add(None, "checkpoint_time", f"{dated}, before {last}, which it covers")
        elif self.previous and time < self.previous - TOLERANCE:
            self._report.findings.add(None, "checkpoint_time", f"{dated}, before the one before")
        self.previous = time

    def _time_of(self, row: Row) -> datetime | None:
        """None where the event's time says nothing of the database's clock."""
        try:
            return None if self._simulation or self._set_aside(row) else decode(row).time
        except DamagedLog:
            return None
