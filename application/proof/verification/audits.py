"""A prepared or signed day against its events: its figures, over and short, and two people.

A day's audit is recorded on later days, but is checked with the day that it concerns.
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import date
from functools import cache
from itertools import groupby
from operator import attrgetter

from ....domain.days import audit
from ....domain.days.audit import AUDITORS, DayAudit, DayPrepared, DaySigned
from ....domain.days.count_results import expected_of
from ....domain.days.day import DayEnded
from ....domain.days.figures import Figures, HashedRecord
from ....domain.days.signing import Standing, amendments, as_before
from ....domain.days.tally import DayTally
from ....domain.events import Event, Recorded
from ....domain.venue.spent import VersionSpent
from ....domain.venue.staff import Staff
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.recorder import NO_LIMIT
from .findings import Report
from .source import Source

_LOST = "its stored figures are missing or altered; run `croupier rebuild`"


class DayAuditCheck:
    """Give ``see`` the day's events, and then call ``finish``."""

    def __init__(
        self, snapshot: Source, day: date, before: DayEnded | None, report: Report
    ) -> None:
        self._snapshot, self._day, self._findings = snapshot, day, report.findings
        self._copies = snapshot.copies
        self._history = cache(self._checked_history)
        self._tally: DayTally | None = None
        # With the state before lost there is nothing to fold from, and that is reported already.
        if snapshot.history(DayAudit.stream_of(str(day))) and (
            before is None or snapshot.closings.has_state(before)
        ):
            self._tally = DayTally(day, snapshot.closings.state(before), snapshot.history)

    def _checked_history(self, stream: str) -> list[Recorded]:
        return self._snapshot.checked(stream, 1, NO_LIMIT)

    def see(self, events: Iterable[Recorded]) -> None:
        if self._tally:
            for recorded in events:
                self._tally.fold(recorded)

    def finish(self) -> None:
        if self._tally is None:
            return
        hashed = HashedRecord.of(self._tally.record())
        try:
            history = self._history(DayAudit.stream_of(str(self._day)))
            events = [one for one in history if type(one.event) is not VersionSpent]
            for _, command in groupby(events, attrgetter("command")):
                self._check(list(command), hashed)
            self._check_later_counts(hashed)
        except DamagedLog as error:
            wrong = f"the audit of {self._day} cannot be checked: {error.message}"
            self._findings.add(None, "wrong_audit", wrong)

    def _check(self, command: list[Recorded], hashed: HashedRecord) -> None:
        first = command[0]
        standing = Standing.of(self._day, as_before(first.position, self._history))
        figures = None
        if isinstance(first.event, DayPrepared | DaySigned):
            figures = self._figures(first, first.event.figures, standing, hashed)
            if figures is None:
                return
        for wrong in _faults(first, standing, hashed, figures):
            self._findings.at(first, "wrong_audit", wrong)
        if [one.event for one in command] != _due(first.event, standing, hashed, figures):
            self._findings.at(
                first, "wrong_audit", "the counts give another over or short, drop or win"
            )

    def _figures(
        self, at: Recorded, digest: str, standing: Standing, hashed: HashedRecord
    ) -> Figures | None:
        """The figures as they were then. None if those of the day before are lost."""
        copies, previous, figures = self._copies, standing.previous, None
        if previous is None or copies.has(previous):
            figures = standing.figures(hashed, copies.figures(previous) if previous else None)
            if figures.digest != digest:
                self._findings.at(at, "wrong_audit", "the day's events give other figures")
                return figures
        if not (figures and copies.has(digest) and copies.has(hashed.digest)):
            self._findings.at(at, "closing_state_lost", _LOST)
        return figures

    def _check_later_counts(self, hashed: HashedRecord) -> None:
        now = Standing.of(self._day, as_before(NO_LIMIT, self._history))
        if not now.audit.signed:
            return
        for table, due in now.results(hashed.record).items():
            if due != (posted := now.audit.posted_for(table)):
                what = "over or short" if due.over_short != posted.over_short else "drop or win"
                wrong = f"the {what} of {table} on {self._day} is not what was posted"
                self._findings.add(None, "wrong_audit", wrong)


def _faults(
    at: Recorded, standing: Standing, hashed: HashedRecord, figures: Figures | None
) -> Iterator[str]:
    event, record, prepared = at.event, hashed.record, standing.audit.prepared
    refusals = []
    if isinstance(event, DayPrepared):
        refusals = [*standing.against_preparing(), *standing.against_person(at.actor, record)]
        if event.expected != expected_of(record):
            yield "the day's events give other closers and drops"
    elif isinstance(event, DaySigned) and figures:
        refusals = [*standing.against_signing(figures), *standing.against_people(at.actor, record)]
        if prepared and prepared.staff == at.actor:
            yield "one person both prepared and signed it"
        if standing.controls.provider_approvals and not event.via_provider:
            yield "the controls wanted its signer signed in at the identity provider"
    elif isinstance(event, audit.ExceptionsExplained):
        refusals = list(standing.against_explaining())
    elif isinstance(event, audit.PreparationWithdrawn):
        if standing.audit.signed or standing.day >= (standing.first_day or date.min):
            yield "no later first day withdraws it"
    else:
        return
    yield from (f"the rules refuse this ({refusal})" for refusal in refusals)
    if vars(event).get("staff", at.actor) != at.actor:
        yield "it names somebody other than its actor"
    if not AUDITORS & set(standing.load(Staff, at.actor).roles):
        yield f"{at.actor} had neither the role auditor nor compliance"


def _due(
    first: Event, standing: Standing, hashed: HashedRecord, figures: Figures | None
) -> list[Event]:
    """The events that a command which starts with this one should leave in the day's audit."""
    file, due = deepcopy(standing.audit), list[Event]()

    def record(events: Iterable[Event]) -> None:
        for event in events:
            event.apply(file)
            file.version += 1
            due.append(event)

    if isinstance(first, audit.SignedDayAmended):
        record(amendments(standing.load, file, first.table))
    elif not isinstance(first, audit.CountPosting):
        record([first])
    if isinstance(first, DayPrepared) and figures:
        record(audit.post_up_to(file, standing.results(hashed.record)))
    elif isinstance(first, audit.PreparationWithdrawn):
        record(audit.post_up_to(file, {}))
    return due
