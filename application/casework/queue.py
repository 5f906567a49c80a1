"""Works out which alerts wait for a review, and records reviews of them.

Alerts are not stored, so the queue carries the unreviewed ones of final days forward in the
casework log. Opening it then examines only the days since it was last opened.
"""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import TypeVar

from ...domain.casework import reviews
from ...domain.casework.reviews import THE_QUEUE, Pattern, Queue, QueueCarried, Review, SeenAlert
from ...domain.events import Aggregate, Recorded
from ...domain.refusal import NotFound, Refusal
from ...projections.casework import queries
from ..alerts.lookup import DatedAlert, alerts_between, find_alert
from ..alerts.window import DAYS
from ..context import Context
from ..queries.filters import EARLIEST, LATEST
from .log import CaseworkLog
from .unit_of_work import CaseworkUnit

A = TypeVar("A", Queue, Pattern)

#: A day's alerts depend on the next day's play too, so they are final once that day is over.
_FINAL_AFTER = timedelta(days=2)
#: No alert rests on a transfer that is older than this.
WINDOW = timedelta(days=DAYS)


def seen(found: DatedAlert) -> SeenAlert:
    alert = found.alert
    return SeenAlert(
        alert=found.id,
        pattern=alert.pattern,
        kind=alert.kind,
        day=found.day,
        time=alert.time,
        people=(*alert.customers, *alert.guests),
        tables=tuple(sorted({table for table, _ in alert.places})),
        explanation=alert.explanation,
        size=alert.size,
    )


def last_event(log: CaseworkLog, kind: type[Aggregate], name: str) -> Recorded | None:
    rows = log.store.recorder.select_events(kind.stream_of(name), desc=True, limit=1)
    return next((log.store.records.read(row) for row in rows), None)


def _latest(work: CaseworkUnit, kind: type[A], name: str) -> A:
    """As ``work.load``, from the last event alone. Call it once a command for each aggregate."""
    aggregate = kind(name=name)
    if recorded := last_event(work.log, kind, name):
        aggregate.fold(recorded)
    work.read.setdefault(aggregate.stream, aggregate.version)
    return aggregate


def _final(context: Context) -> tuple[date | None, int]:
    """The last gaming day whose alerts are final, and a position that the projections hold."""
    before, after = context.follower.reach(), context.follower.catch_up()
    if after.damage:
        raise after.damage
    # Projections that are behind may lack part of any day, which must not be passed as examined.
    if before.open_day is None or after.position < before.head:
        return None, 0
    return before.open_day - _FINAL_AFTER, before.head


def _changed_days(context: Context, queue: Queue) -> tuple[date, date] | None:
    """Days already taken in, whose alerts a later identification or reversal may have changed."""
    if queue.through is None:
        return None
    days = queries.restated_days(context.database, queue.through, queue.position)
    return (min(days), min(max(days) + WINDOW, queue.through)) if days else None


def waiting_alerts(work: CaseworkUnit) -> list[SeenAlert]:
    """Every alert with no review, or that has grown since its review, oldest first."""
    context, queue = work.context, _latest(work, Queue, THE_QUEUE)
    final, position = _final(context)
    first = queue.through + timedelta(days=1) if queue.through else EARLIEST
    changed = _changed_days(context, queue)
    found = {one.alert: one for one in queue.carried}
    for period in filter(None, (changed, (first, LATEST))):
        found |= {one.id: seen(one) for one in alerts_between(context, *period)}
    waiting = [one for one in found.values() if not work.load(Review, one.alert).covers(one)]
    if final and (final >= first or changed):
        carried = tuple(one for one in waiting if one.day <= final)
        work.record(queue, QueueCarried(through=final, position=position, alerts=carried))
    return sorted(waiting, key=lambda one: (one.day, one.time, one.alert))


def known_alert(work: CaseworkUnit, name: str) -> SeenAlert:
    """As the record raises it, or else as it was when it was reviewed or carried forward."""
    try:
        return seen(find_alert(work.context, name))
    except NotFound as error:
        carried = (one for one in _latest(work, Queue, THE_QUEUE).carried if one.alert == name)
        if last := work.load(Review, name).seen or next(carried, None):
            return last
        raise Refusal(error.code, error.message) from None


def with_earlier(work: CaseworkUnit, names: Iterable[str]) -> list[SeenAlert]:
    """These alerts, and the earlier ones of their patterns that wait, oldest first.

    A later one is left waiting, since the officer may not have seen it.
    """
    waiting = {one.alert: one for one in waiting_alerts(work)}
    chosen: dict[str, SeenAlert] = {}
    for name in names:
        chosen[name] = named = waiting.get(name) or known_alert(work, name)
        for one in waiting.values():
            if one.pattern == named.pattern and one.day < named.day:
                chosen[one.alert] = one
    return sorted(chosen.values(), key=lambda one: (one.day, one.alert))


def put_back(work: CaseworkUnit, alerts: Iterable[SeenAlert]) -> None:
    """Have the queue look again at alerts whose review was taken back."""
    queue = _latest(work, Queue, THE_QUEUE)
    carried = {one.alert for one in queue.carried}
    passed = [one for one in alerts if queue.through and one.day <= queue.through]
    if missing := [one for one in passed if one.alert not in carried]:
        every = (*queue.carried, *missing)
        event = QueueCarried(through=queue.through, position=queue.position, alerts=every)
        work.record(queue, event)


def note_step(
    work: CaseworkUnit,
    step: reviews.Step,
    alerts: Iterable[SeenAlert],
    case: str | None = None,
    reason: str | None = None,
) -> None:
    """Add the step to the history of each of these alerts' patterns."""
    patterns: dict[str, list[SeenAlert]] = {}
    for one in sorted(alerts, key=lambda one: one.day):
        patterns.setdefault(one.pattern, []).append(one)
    for name, own in patterns.items():
        ids = tuple(one.alert for one in own)
        done = reviews.PatternReviewed(
            step=step, alerts=ids, seen=own[-1], case=case, reason=reason
        )
        work.record(_latest(work, Pattern, name), done)
