"""Every count that stands had two people, and a day's audit began only once the day had ended."""

from collections.abc import Iterator

from .....domain.days import audit
from .....domain.days.audit import AUDITORS, THE_SIGNING, DayAudit, FirstDayChosen, Signing
from .....domain.days.day import GamingDay
from .....domain.refusal import Refusal
from .....domain.table import count
from .....domain.table.count import Count, CountAmended, CountTaken
from .....domain.venue.staff import Staff
from .judged import Breach, Judged

#: The events that these checks look at.
EVENTS = (
    *(CountTaken, CountAmended, FirstDayChosen, audit.ExceptionsExplained, audit.DayPrepared),
    *(audit.PreparationWithdrawn, audit.DaySigned, audit.SignedDayAmended),
    *audit.COUNT_POSTINGS,
)


def counts(command: Judged) -> Iterator[Breach]:
    for recorded, taken in command.of(CountTaken):
        sheet = command.before(Count, f"{taken.table}:{taken.day}")
        try:
            due = count.take(sheet, taken.table, taken.day, command.actor, taken.closer, taken.drop)
        except Refusal:
            due = None
        if due != taken or recorded.stream != sheet.stream:
            yield recorded, "it does not follow from the counts before it"
    for recorded, amended in command.of(CountAmended):
        request, sheet = command.approved, command.before(Count, f"{amended.table}:{amended.day}")
        asked_by = request.requested_by if request and command.approves("count.amend") else None
        if asked_by != amended.requested_by or asked_by == command.actor:
            yield recorded, "amending a count needs a second person"
        if sheet.standing is None or recorded.stream != sheet.stream:
            yield recorded, "it amends no agreed count"


def audits(command: Judged) -> Iterator[Breach]:
    """The rest of an ended day's audit is checked with that day's events."""
    for recorded in command.events:
        kind, _, name = recorded.stream.partition(":")
        if kind == DayAudit.kind and not command.before(GamingDay, name).closing:
            yield recorded, "its gaming day had not been ended"
    for recorded, _ in command.of(FirstDayChosen):
        chosen = command.before(Signing, THE_SIGNING).first_day
        if chosen and command.before(DayAudit, str(chosen)).signed:
            yield recorded, "the first day was signed already"
        if command.actor != "system" and not AUDITORS & set(
            command.before(Staff, command.actor).roles
        ):
            yield recorded, "its actor had neither the role auditor nor compliance"
