"""What a customer won while excluded or a likely match, worked out from the events."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ...domain.accounts.account import Account, TableJoined, TableLeft
from ...domain.accounts.exclusion import EntriesChanged, WinningsForfeited
from ...domain.corrections.events import Corrections, CoupCorrected
from ...domain.events import Recorded
from ...domain.exclusion.entries import Entry, EntryAdded, EntryLifted
from ...domain.table.coup_events import CoupSettled
from ...domain.table.floor_events import TenureBegun
from ...domain.table.state import Table
from ...infrastructure.eventstore.recorder import NO_LIMIT
from ..context import Context
from ..writing.unit_of_work import UnitOfWork
from . import stored


class _Period(NamedTuple):
    """The part of the log between two positions, leaving out gaming days before ``start``."""

    first: int
    last: int
    start: date = date.min

    def holds(self, recorded: Recorded) -> bool:
        return self.first <= recorded.position <= self.last and recorded.day >= self.start


def _while_barred(name: str, history: Sequence[Recorded]) -> Iterator[_Period]:
    account, since = Account(name=name), 0
    for recorded in history:
        account.fold(recorded)
        if since and not account.is_barred:
            yield _Period(since, recorded.position)
        since = (since or recorded.position) if account.is_barred else 0
    if since:
        yield _Period(since, NO_LIMIT)


def _while_listed(context: Context, history: Sequence[Recorded]) -> Iterator[_Period]:
    """An entry counts from its start, even if the account was linked to it only later."""
    changes = (one.event for one in history if isinstance(one.event, EntriesChanged))
    for name in {name for change in changes for name in change.entries}:
        events = list(context.aggregates.history(Entry.stream_of(name)))
        start = [one.event.terms.start for one in events if isinstance(one.event, EntryAdded)][-1]
        lifted = (one.position for one in events if isinstance(one.event, EntryLifted))
        # What was won earlier on the day that it was both added and began was won fairly.
        first = 0 if start < events[0].day else events[0].position
        yield _Period(first, next(lifted, NO_LIMIT), start)


def _results(
    context: Context, customer: str, history: Sequence[Recorded]
) -> Iterator[tuple[Recorded, str, int]]:
    """Each coup settled while the customer was at its table, and their gain as punter or banker."""
    came: dict[str, int] = {}
    visits = []
    for one in history:
        if isinstance(one.event, TableJoined):
            came[one.event.table] = one.position
        elif isinstance(one.event, TableLeft):
            visits.append((one.event.table, came.pop(one.event.table), one.position))
    visits += [(table, first, NO_LIMIT) for table, first in came.items()]
    for table, first, last in visits:
        is_banker, topics = False, [TenureBegun.topic, CoupSettled.topic]
        for one in stored.between(context, Table.stream_of(table), first, last, topics):
            event = one.event
            if isinstance(event, TenureBegun):
                is_banker = event.banker == customer
            elif isinstance(event, CoupSettled):
                gain = sum(wager.net for wager in event.wagers if wager.customer == customer)
                yield one, event.coup, gain + is_banker * (event.bank_after - event.bank_before)


def forfeitable(work: UnitOfWork, account: Account) -> int:
    """Wins less losses, as the coups stand after corrections, less what has been forfeited."""
    context = work.context
    history = list(context.aggregates.history(account.stream))
    periods = [*_while_barred(account.name, history), *_while_listed(context, history)]
    gains = {
        coup: gain
        for settled, coup, gain in (_results(context, account.name, history) if periods else ())
        if any(period.holds(settled) for period in periods)
    }
    corrected = sum(
        change.amount
        for one in stored.streams(context, map(Corrections.stream_of, gains))
        if isinstance(one.event, CoupCorrected)
        for change in one.event.changes
        if change.party == account.name
    )
    undone = work.load(Corrections, account.name).reversed
    taken = sum(
        one.event.amount
        for one in history
        if isinstance(one.event, WinningsForfeited) and one.event.transfer not in undone
    )
    return max(0, sum(gains.values()) + corrected - taken)
