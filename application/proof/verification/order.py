"""The log's shape: versions, times, and events in whole commands."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta

from ....domain.days.closing_state import LOOKED_UP, ClosingState
from ....domain.days.day import DayEnded
from ....domain.events import Recorded
from ....domain.registry import STREAM_OF
from ....domain.table.bank import BankClosed
from ....domain.venue.access import AccessRecorded
from ....domain.venue.receipt import CommandAnswered, Receipt
from ....domain.venue.slips import SlipFreed, SlipUsed
from ....domain.venue.spent import VersionSpent
from ....domain.venue.venue import THE_VENUE, Venue, VenueCreated
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.rows import Row
from .findings import Report
from .source import Source

#: There are too many slips to remember. The check of the controls looks each one's past up.
_OF_SLIPS = frozenset({SlipUsed.topic, SlipFreed.topic})
#: After one of these a stream has no more events, so nothing of it is remembered.
_FINAL = _OF_SLIPS | {CommandAnswered.topic, AccessRecorded.topic, BankClosed.topic}
#: More than two hosts can differ while each is within its tolerance of the database.
_CLOCKS_APART = timedelta(minutes=15)
_NEW: tuple[int, datetime | None] = (0, None)


class Order:
    def __init__(
        self,
        snapshot: Source,
        before: DayEnded | None,
        state: ClosingState,
        report: Report,
        *,
        real_clock: bool,
    ) -> None:
        self._snapshot, self._quarantined, self._before = snapshot, snapshot.quarantined, before
        #: The event with the latest time so far.
        self._furthest: Recorded | None = None
        self._real_clock, self._jump_noted = real_clock, False
        self._report, self._findings = report, report.findings
        self._latest: dict[str, tuple[int, datetime | None]] = {
            stream: (end.version, end.time) for stream, end in state.streams.items()
        }
        #: The gaming day of the latest event.
        self.day = before.day if before else date.min
        self._open: list[Recorded] = []
        self._position = before.last_event if before else None

    def events(self, rows: list[Row]) -> list[Recorded]:
        """Those that can be read, and are in a stream of their kind."""
        if self._position is None:
            self._check_first(rows[0])
        events, latest, previous = [], self._latest, self._position or 0
        for row in rows:
            stream, version, topic, _, position, _, _, day = row
            before, time = latest.get(stream) or (self._look_up(row) if version > 1 else _NEW)
            if self._quarantined.orders and (spent := self._quarantined.stand_in_for(row)):
                if version > before:
                    latest[stream] = version, time
                    events.append(spent)
                continue
            if topic in _OF_SLIPS:
                before = version - 1
            if version != before + 1 or position <= previous:
                self._out_of_place(row, before)
            previous = position
            try:
                recorded = decode(row)
            except DamagedLog as error:
                self._report.damage(position, error.code, error.message)
            else:
                if time and recorded.time < time:
                    self._findings.at(recorded, "time_order", "it is dated before its forerunner")
                time = recorded.time
                if recorded.day != self.day or recorded.day != day:
                    self._check_day(recorded, day)
                if self._real_clock:
                    self._check_clock(recorded)
                if stream.startswith(STREAM_OF[topic]):
                    events.append(recorded)
                else:
                    self._findings.at(recorded, "wrong_stream", "it is in another kind's stream")
            if topic not in _FINAL:
                latest[stream] = version, time
            elif before:
                latest.pop(stream, None)
        self._position = previous
        return events

    def _look_up(self, row: Row) -> tuple[int, datetime | None]:
        """The last version and time of a stream that a closing state leaves out."""
        stream = row.originator_id
        if self._before and stream.partition(":")[0] in LOOKED_UP:
            found = self._snapshot.checked(stream, 1, row.originator_version - 1)
            for recorded in reversed(found):
                if recorded.position <= self._before.last_event:
                    is_spent = type(recorded.event) is VersionSpent
                    return recorded.version, None if is_spent else recorded.time
        return _NEW

    def _check_first(self, row: Row) -> None:
        if (row.originator_id, row.originator_version, row.topic) != (
            Venue.stream_of(THE_VENUE),
            1,
            VenueCreated.topic,
        ):
            wrong = "comes first, where the venue's creation should"
            self._findings.add(row.id, "out_of_order", f"{row} {wrong}")

    def _out_of_place(self, row: Row, before: int) -> None:
        position, version = row.id, row.originator_version
        if version > before + 1:
            wrong = f"version {before + 1} should come before it, and is missing or out of place"
            self._findings.add(position, "missing_event", f"{row}: {wrong}")
        elif version <= before:
            self._findings.add(position, "out_of_order", f"{row} comes after version {before}")
        else:
            self._findings.add(position, "out_of_order", f"{row} has no place of its own")

    def _check_day(self, recorded: Recorded, column: date | None) -> None:
        if recorded.day != column:
            wrong = f"it is filed under gaming day {column}, and its body says {recorded.day}"
            self._findings.at(recorded, "wrong_day", wrong)
        if recorded.day < self.day:
            wrong = f"the gaming day goes back from {self.day} to {recorded.day}"
            self._findings.at(recorded, "day_order", wrong)
        self.day, self._jump_noted, self._furthest = recorded.day, False, None

    def _check_clock(self, recorded: Recorded) -> None:
        """Format 1 took a host's word for the time. One such event is listed for each day."""
        if self._furthest is None or recorded.time >= self._furthest.time:
            self._furthest = recorded
        elif self._furthest.time - recorded.time > _CLOCKS_APART and not self._jump_noted:
            self._jump_noted = True
            why = f"it is dated well after event {recorded.position}, so a clock was wrong"
            self._report.notes.at(self._furthest, "wrong_clock", why)

    def commands(self, events: Iterable[Recorded]) -> Iterator[list[Recorded]]:
        """Each command's events. One that is not yet whole waits for the next batch."""
        for recorded in events:
            kind = type(recorded.event)
            if kind is VersionSpent:
                yield [recorded]
                continue
            if self._open:
                first = self._open[0]
                if recorded.command != first.command or kind is AccessRecorded:
                    yield from self.unanswered(recorded.position)
                elif (
                    recorded.time != first.time
                    or recorded.actor != first.actor
                    or recorded.day != first.day
                ):
                    wrong = "its time, day or actor differs from the rest of its command"
                    self._findings.at(recorded, "split_command", wrong)
            if kind is CommandAnswered:
                if recorded.stream != Receipt.stream_of(recorded.command):
                    self._findings.at(recorded, "wrong_stream", "it answers another command")
                command, self._open = [*self._open, recorded], []
                yield command
            elif kind is not AccessRecorded:
                self._open.append(recorded)

    def unanswered(self, before: int) -> Iterator[list[Recorded]]:
        """The command in hand, if there is one, which has stopped short of its receipt."""
        command, self._open = self._open, []
        if command:
            wrong = "its command ends with no receipt: it is forged, or what followed is gone"
            self._report.doubt(command[-1], before, "no_receipt", wrong)
            yield command
