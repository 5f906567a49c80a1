"""The service's work on gaming days: ending them, checking new ones, and reading old ones again."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import cast

from ...application import Casino, CroupierError
from ...application.context import wall_clock
from ...application.days import ending
from ...application.days.checking import record_check
from ...application.days.readings import Readings
from ...application.proof.verification.verify import verify
from ...application.queries.views import View
from ...application.replies.venue import Verification
from ...domain.days.day import DayEnded, GamingDay
from ...infrastructure.errors import DamagedLog
from .logs import log
from .verifier import VerifyProcess, announce

#: A day with fewer events is verified in this process, which is quicker than starting another.
#: It also counts as this many against the budget, since a reading has a fixed cost.
SMALL_DAY = 2000


class DayKeeper:
    def __init__(self, casino: Casino, verify_hours: float, reread_events: int) -> None:
        """``reread_events`` is how many events of older days may be read in an hour."""
        self._system, self._context = casino.system, casino.context
        self._verify_hours, self._reread_events = verify_hours, reread_events
        self.readings, self._process = Readings(self._context), VerifyProcess(self._context)
        #: When the first round of reading ran, and when the budget allows the next older day.
        self._started: datetime | None = None
        self._rest_until: datetime | None = None

    def _may_record(self) -> bool:
        """Whether the service should add events of its own accord.

        A simulation may be in play on a clock of its own. An event dated by the real clock would
        put it in today for good, so the service waits until someone else has recorded one.
        """
        context = self._context
        if context.charter.simulation and context.clock is wall_clock:
            today = context.calendar.day_of(context.now())
            if (context.store.open_day() or today) < today:
                return False
        return self.readings.may_write()

    def end_days(self, interrupt: Callable[[], None]) -> None:
        if self._may_record() and (ended := ending.end_days(self._system, interrupt=interrupt)):
            log("days ended", first_day=str(ended[0].day), last_day=str(ended[-1].day))

    def first_unended(self) -> date:
        """The day after the latest closing. With no closing, the earliest date there is."""
        try:
            latest = self._closing(date.max)
        except CroupierError as error:
            if error.code != "schema_damaged":
                raise
            latest = None  # verify will say what is wrong with the schema.
        return latest.day + timedelta(days=1) if latest else date.min

    def _closing(self, last: date) -> DayEnded | None:
        with ending.closings_of(self._context) as closings:
            latest = closings.latest(last)
        return latest.ended if latest else None

    def read_a_day(self) -> None:
        """The newest ended day if nobody has checked it, or else an older one, budget allowing."""
        now = self._context.now()
        if not self._started:
            self._started = now
            self._rest(SMALL_DAY)
        newest = self._closing(date.max)
        if not newest or not self.readings.may_write():
            return
        self.readings.add_days(newest.day)
        if not self._verify_hours:
            return
        if not self._is_checked(newest.day) and self.readings.claim_unread(newest.day):
            self._read(newest.day, newest.leaves)
        elif self._rest_until and now >= self._rest_until:
            due = max(self._started, now - timedelta(hours=self._verify_hours))
            if day := self.readings.claim_oldest(due):
                closing = self._closing(day)
                events = closing.leaves if closing and closing.day == day else SMALL_DAY
                self._rest(max(events, SMALL_DAY))
                self._read(day, events)

    def _is_checked(self, day: date) -> bool:
        try:
            return self._context.aggregates.load(GamingDay, str(day)).checked
        except DamagedLog:
            return False  # A damaged stream must not stop the readings.

    def _rest(self, events: int) -> None:
        if self._reread_events:
            self._rest_until = self._context.now() + timedelta(hours=events / self._reread_events)

    def _read(self, day: date, events: int) -> None:
        began = self._context.now()
        result = self._verify(day) if events < SMALL_DAY else self._process.run("--day", str(day))
        if result is None:
            self.readings.release(day)
            return
        self.readings.keep(day, day, began, announce(self._context, result))
        if "error" not in result and self._may_record():
            record_check(self._system, day, cast(Verification, result))

    def _verify(self, day: date) -> View:
        try:
            return dict(verify(self._context, first_day=day, last_day=day))
        except CroupierError as error:
            return {"ok": False, "error": error.code}

    def stop(self) -> None:
        self._process.stop()
