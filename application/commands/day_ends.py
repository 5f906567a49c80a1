"""The commands by which Croupier itself ends a gaming day, and records that it checked one."""

from datetime import date, timedelta

from ...domain.days.day import DayChecked, DayEnded, DayStarted, Finding, GamingDay
from ...domain.refusal import PrivateRefusal
from ..writing.unit_of_work import UnitOfWork
from .command import Answer, Command


class StartDay(Command):
    """Record an event of the day that the clock has reached, so that earlier days are final."""

    name = "day.start"
    roles = frozenset()

    def decide(self, work: UnitOfWork) -> Answer:
        day = work.load(GamingDay, str(work.day))
        if day.exists:
            raise PrivateRefusal("day_started", f"gaming day {work.day} has started already")
        work.record(day, DayStarted())
        return {"day": day.name}


class RecordClosing(Command):
    """Days end in order and once, however many processes try."""

    name = "day.record-closing"
    roles = frozenset()

    closing: DayEnded

    def decide(self, work: UnitOfWork) -> Answer:
        closing = self.closing
        day = work.load(GamingDay, str(closing.day))
        before = work.load(GamingDay, str(closing.day - timedelta(days=1))).closing
        if day.closing or closing.previous != (before.digest if before else None):
            raise PrivateRefusal("day_ended", f"another process has ended {closing.day}")
        work.record(day, closing)
        return {"day": day.name}


class RecordCheck(Command):
    """A check that adds nothing to the day's record is refused, however many processes make it."""

    name = "day.record-check"
    roles = frozenset()

    day: date
    found: int
    findings: tuple[Finding, ...]

    def decide(self, work: UnitOfWork) -> Answer:
        day = work.load(GamingDay, str(self.day))
        if not day.closing:
            raise PrivateRefusal("day_not_ended", f"gaming day {self.day} has not been ended")
        new = day.new_among(self.findings)
        if day.checked and not new:
            raise PrivateRefusal("day_checked", f"this check of {self.day} is recorded already")
        work.record(day, DayChecked(found=self.found, findings=new))
        return {"day": day.name}
