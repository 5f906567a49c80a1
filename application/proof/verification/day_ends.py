"""Each day's closing against what the day's events come to."""

from collections.abc import Iterable
from copy import deepcopy
from datetime import date, timedelta

from ....domain.days.closing_state import ClosingState, digest_of
from ....domain.days.day import DayEnded, GamingDay
from ....domain.events import Recorded
from ...days.closings import Closing
from .findings import Report
from .source import Source
from .stretch import Stretch


class DayEnds:
    def __init__(
        self, snapshot: Source, stretch: Stretch, state: ClosingState, report: Report
    ) -> None:
        self._snapshot, self._findings = snapshot, report.findings
        self._before = stretch.before
        self._to_come = len(stretch.closings)
        self._state = deepcopy(state) if self._to_come else state
        self._leaves = self._before.size if self._before else 0
        self._last_event = stretch.after or 0

    def see(self, rows: int, last_event: int, events: Iterable[Recorded]) -> None:
        self._leaves, self._last_event = self._leaves + rows, last_event
        for recorded in events:
            if self._to_come:
                self._state.fold(recorded)
            if type(event := recorded.event) is DayEnded and (
                recorded.stream != GamingDay.stream_of(str(event.day)) or recorded.actor != "system"
            ):
                self._findings.at(recorded, "wrong_closing", "it is not that day's own closing")

    def check(self, closing: Closing, latest_day: date) -> None:
        """Call it once the events up to the closing's last have been seen."""
        ended, row = closing
        for wrong in self._faults(ended, latest_day):
            self._findings.add(row.id, "wrong_closing", f"{row}: {wrong}")
        if not self._snapshot.closings.has_state(ended):
            wrong = "its stored closing state is missing or altered; run `croupier rebuild`"
            self._findings.add(row.id, "closing_state_lost", f"{row}: {wrong}")
        self._before, self._to_come = ended, self._to_come - 1

    def _faults(self, ended: DayEnded, latest_day: date) -> Iterable[str]:
        before = self._before
        if ended.previous != (before.digest if before else None) or (
            before and ended.day != before.day + timedelta(days=1)
        ):
            yield "it does not follow from the closing before"
        run = (before.size if before else 0, self._leaves, self._last_event)
        if (ended.first_leaf, ended.size, ended.last_event) != run:
            yield f"it counts {ended.leaves:,} events, and the log has {run[1] - run[0]:,} there"
        following = self._snapshot.day_after(ended.last_event)
        if latest_day > ended.day or following is None or following <= ended.day:
            yield f"the events of {ended.day} do not end where it says"
        if digest_of(self._state.encode()) != ended.state:
            yield "the day's events do not arrive at its closing state"
