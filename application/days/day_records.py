"""Working out a day's record from the log. It reads the whole day, so no decision does it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from threading import Lock
from typing import cast
from weakref import WeakKeyDictionary

from ...domain.days.audit import DayAudit, DayPrepared
from ...domain.days.day import GamingDay
from ...domain.days.figures import HashedRecord
from ...domain.days.signing import Standing, as_before
from ...domain.days.tally import DayTally
from ...domain.events import Recorded
from ...domain.venue.spent import VersionSpent
from ...infrastructure.errors import DamagedLog
from ..context import Context
from .copies import copies_of, stored_figures
from .ending import closings_of

_PAGE = 2000
_MOST_REMEMBERED = 8
#: For each open venue, the records of the ended days last read, by their closings' digests.
_remembered: WeakKeyDictionary[Context, dict[str, HashedRecord]] = WeakKeyDictionary()
_remembering = Lock()


def record_of(context: Context, day: date) -> HashedRecord:
    """A prepared day's is stored, and an ended day's is remembered. An open day's is so far."""
    closing = context.aggregates.load(GamingDay, str(day)).closing
    if closing is None:
        return _folded(context, day)
    with _remembering:
        recent = _remembered.setdefault(context, {})
        found = recent.get(closing.digest)
    if found is None and (prepared := context.aggregates.load(DayAudit, str(day)).prepared):
        with copies_of(context) as copies:
            found = copies.record(copies.figures(prepared.figures).record)
    found = found or _folded(context, day)
    with _remembering:
        recent.pop(closing.digest, None)
        recent[closing.digest] = found
        if len(recent) > _MOST_REMEMBERED:
            del recent[next(iter(recent))]
    return found


def fresh_record_of(context: Context, day: date) -> HashedRecord:
    """From the log as it is now, whatever was stored or remembered."""
    with _remembering:
        _remembered.pop(context, None)
    return _folded(context, day)


def _folded(context: Context, day: date) -> HashedRecord:
    """If the day before has not been ended, this starts from the last that has."""
    with closings_of(context) as closings:
        latest = closings.latest(day - timedelta(days=1))
        state = closings.state(latest.ended if latest else None)
        last = next((own.ended.last_event for own in closings.between(day, day)), None)
    history, tally = context.aggregates.history, None

    def start() -> DayTally:
        return DayTally(day, state, lambda stream, first, last: history(stream, first - 1, last))

    for recorded in _events_after(context, latest.ended.last_event if latest else 0, last):
        if type(recorded.event) is VersionSpent:
            continue
        if recorded.day > day:
            break
        if recorded.day < day:
            state.fold(recorded)
        else:
            tally = tally or start()
            tally.fold(recorded)
    return HashedRecord.of((tally or start()).record())


def _events_after(context: Context, position: int, last: int | None) -> Iterator[Recorded]:
    store, size = context.store, 16
    while rows := store.notification_log.select(position + 1, size, last):
        yield from (cast(Recorded, store.mapper.to_domain_event(row)) for row in rows)
        position, size = rows[-1].id, min(size * 4, _PAGE)


def restore_figures(context: Context) -> None:
    """Work out again, from the log, each stored copy of figures that is missing or altered."""
    with closings_of(context) as closings:
        days = [closing.ended.day for closing in closings.between()]
    for day in days:
        for recorded in list(context.aggregates.history(DayAudit.stream_of(str(day)))):
            if isinstance(recorded.event, DayPrepared):
                # What a damaged log no longer gives is left for verify to report.
                with suppress(DamagedLog):
                    _restore(context, day, recorded.event.figures, recorded.position)


def _restore(context: Context, day: date, digest: str, position: int) -> None:
    with copies_of(context) as copies:
        if copies.has(digest) and copies.has(copies.figures(digest).record):
            return
    hashed = _folded(context, day)
    standing = Standing.of(day, as_before(position, context.aggregates.history))
    figures = standing.figures(hashed, stored_figures(context, standing.previous))
    with copies_of(context) as copies:
        copies.keep(hashed.record)
        copies.keep(figures)
