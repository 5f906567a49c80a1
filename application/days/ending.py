"""Ending gaming days. The work is done on days that are final, so it holds up no command."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from typing import TYPE_CHECKING, cast

from ...domain.days.closing_state import ClosingState
from ...domain.days.day import DayEnded, GamingDay
from ...domain.events import Recorded
from ...domain.refusal import Refusal
from ...domain.venue.spent import VersionSpent
from ...domain.venue.venue import THE_VENUE, Venue
from ...infrastructure.errors import DamagedLog
from ..commands.day_ends import RecordClosing, StartDay
from ..context import Context
from ..proof import sealing
from .closings import Closings

if TYPE_CHECKING:
    from ..session import Session

_PAGE = 2000
_ONE_DAY = timedelta(days=1)


@contextmanager
def closings_of(context: Context) -> Iterator[Closings]:
    with context.database.get_connection() as connection:
        yield Closings(connection, context.store.records)


def first_day(context: Context) -> date:
    return context.aggregates.event(Venue.stream_of(THE_VENUE), 1).day


def end_days(
    system: "Session",
    through: date = date.max,
    tell: Callable[[DayEnded], None] | None = None,
    interrupt: Callable[[], None] = lambda: None,
) -> list[DayEnded]:
    """End every day whose cut-off has passed, up to ``through``. Gives the closings recorded.

    ``interrupt`` is called often, and may raise to stop the work. A later call goes on from there.
    """
    context = system.context
    today = context.calendar.day_of(context.now())
    with closings_of(context) as closings:
        latest = closings.latest()
    before = latest.ended if latest else None
    day = before.day + _ONE_DAY if before else first_day(context)
    last = min(through, max(today, context.store.open_day() or today) - _ONE_DAY)
    if day > last:
        return []
    if (context.store.open_day() or day) <= last:
        with suppress(Refusal):
            system.do(StartDay())
    sealing.seal(context)
    with closings_of(context) as closings:
        state = closings.state(before)
    recorded: list[DayEnded] = []
    while day <= last:
        interrupt()
        before = _close(context, day, before, state, interrupt)
        if _record(system, before):
            recorded.append(before)
            if tell:
                tell(before)
        day += _ONE_DAY
    sealing.seal(context)
    return recorded


def _record(system: "Session", closing: DayEnded) -> bool:
    """False if another process got there first. Every process works out the same closing."""
    try:
        system.do(RecordClosing(closing=closing))
    except Refusal:
        if system.context.aggregates.load(GamingDay, str(closing.day)).closing == closing:
            return False
        wrong = f"the closing of {closing.day} does not fit those in the log; run `croupier verify`"
        raise DamagedLog("wrong_closing", wrong) from None
    return True


def _close(
    context: Context,
    day: date,
    before: DayEnded | None,
    state: ClosingState,
    interrupt: Callable[[], None] = lambda: None,
) -> DayEnded:
    """Fold the day's events into the state of the day before, and keep a copy of the result."""
    first_leaf, last_event = (before.size, before.last_event) if before else (0, 0)
    leaves = 0
    for recorded in _events_of(context, day, last_event):
        interrupt()
        state.fold(recorded)
        leaves, last_event = leaves + 1, recorded.position
    if before and not leaves:  # A quiet day has the same root and state as the day before.
        quiet = {"day": day, "first_leaf": first_leaf, "leaves": 0, "previous": before.digest}
        return before.model_copy(update=quiet)
    with closings_of(context) as closings:
        digest = closings.keep_state(state)
    return DayEnded(
        day=day,
        first_leaf=first_leaf,
        leaves=leaves,
        last_event=last_event,
        root=sealing.root_at(context, first_leaf + leaves, last_event).hex(),
        state=digest,
        previous=before.digest if before else None,
    )


def _events_of(context: Context, day: date, after: int) -> Iterator[Recorded]:
    """From a position up to the first event of a later day. A quarantined row starts no day."""
    store, size = context.store, 16
    while rows := store.notification_log.select(after + 1, size):
        for row in rows:
            recorded = cast(Recorded, store.mapper.to_domain_event(row))
            if recorded.day > day and not isinstance(recorded.event, VersionSpent):
                return
            yield recorded
        # Pages start small, since a quiet day has few events or none.
        after, size = rows[-1].id, min(size * 4, _PAGE)
    raise DamagedLog("day_not_final", f"the log has no event after gaming day {day}")


def restore_states(context: Context) -> None:
    """Work out again, from the log, each stored closing state that is missing or altered."""
    before = None
    with closings_of(context) as closings:
        for ended, _ in closings.between():
            if not closings.has_state(ended):
                _close(context, ended.day, before, closings.state(before))
            before = ended
