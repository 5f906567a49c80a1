"""Keeping a wrong clock out of the log, in which neither times nor gaming days ever go back."""

from datetime import date, datetime, timedelta
from time import monotonic
from typing import NamedTuple

from ...infrastructure.errors import Unavailable
from ...infrastructure.postgres.database import Connection
from ..context import Context

#: How far a host's clock may be from the database's.
TOLERANCE = timedelta(minutes=5)
_LONGEST_JUMP = timedelta(days=1)


class Reading(NamedTuple):
    """What the clock said, and a count of seconds that no setting of the clock changes."""

    time: datetime
    ticks: float

    def now(self) -> datetime:
        """What the clock should say by now, if it was right then."""
        return self.time + timedelta(seconds=monotonic() - self.ticks)


def read_clock(context: Context) -> Reading:
    return Reading(context.now(), monotonic())


class ClockWatch:
    """A simulation's clock may say anything, so there nothing is checked."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._started = None if context.charter.simulation else read_clock(context)

    def time_to_compare(self, decided: list[Reading]) -> datetime | None:
        """What this host takes the time to be, by the most doubtful of a batch's readings."""
        if self._started is None:
            return None
        now = self._context.now()
        return max([now, *map(Reading.now, decided)], key=lambda time: abs(time - now))

    def require_no_jump(self, day: date, connection: Connection, tolerance: timedelta) -> None:
        """Both clocks may be wrong together, but time that passed in this process is known."""
        if self._started is None:
            return
        here = self._context.now()
        jump = here - self._started.now()
        if jump > _LONGEST_JUMP and day > (self._context.store.open_day() or date.min):
            [(there,)] = connection.execute("SELECT clock_timestamp()")
            if abs(here - there) > tolerance:
                raise wrong_clock(here, there)
            raise Unavailable(
                "clock_jumped",
                f"the clock has jumped {jump.days} days or more, so gaming day {day} was not "
                "started; put the clock right, or if it is right, restart this process",
            )


def wrong_clock(here: datetime, there: datetime) -> Unavailable:
    return Unavailable(
        "clock_ahead" if here > there else "clock_behind",
        f"this host's clock says {here:%F %R} UTC and the database's {there:%F %R}; "
        "put the wrong one right",
    )
