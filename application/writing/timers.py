"""Acting for whoever runs out of time, so that a table runs unattended."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from ...domain.games.banked.state import offers_at
from ...domain.refusal import PrivateRefusal, Refusal
from ...domain.table.state import Table
from ...domain.table.turns import turn
from .. import commands as c
from ..commands.command import Answer, Command
from ..context import Context
from ..session import Session
from .unit_of_work import UnitOfWork

#: The dealer's own steps wait only long enough to be seen.
_DEALERS_SECONDS = 2
_LEAST_CUT = 10


def _awaited(table: Table) -> str:
    """Names what the table is waiting for. A timer runs for as long as this stays the same."""
    now, cards = turn(table), len(table.coup.cards) if table.coup else 0
    staked = table.has_stakes
    offers = offers_at(table)
    terms = offers and offers.terms
    parts = (now.action, now.customer, now.hand, table.coup_id, table.tenures, cards, staked, terms)
    return " ".join(map(str, parts))


def _seconds(table: Table) -> int | None:
    """None where only a person can go on, or nobody is there to play."""
    action, timers = turn(table).action, table.timers
    if timers is None or not (table.patrons or table.bets_closed):
        return None
    if action == "draw" and table.live_shoe.physical:
        return None  # Playing by custom takes a look at the cards, which only the dealer has.
    if action == "bet":
        return timers.betting if table.has_stakes else None
    if action == "bid":
        return timers.betting
    if action in ("take_bank", "cover", "draw", "cut", "show", "offer_bank"):
        return timers.decision
    if action in ("shuffle", "close_bets", "deal", "settle"):
        return min(timers.decision, _DEALERS_SECONDS)
    return None


def _move(context: Context, table: Table) -> Command:
    now, name, coup = turn(table), table.name, table.coup_id or ""
    match now.action:
        case "shuffle":
            return c.Shuffle(table=name)
        case "cut":
            most = table.live_shoe.remaining - _LEAST_CUT
            return c.Cut(table=name, cards=context.chance.randint(_LEAST_CUT, most))
        case "offer_bank":
            return c.OfferBank(table=name)
        case "take_bank":
            return c.SkipOffer(table=name, customer=now.customer or "")
        case "bid":
            return c.CloseAuction(table=name)
        case "cover" | "draw":
            return c.PlayForAbsent(coup=coup, customer=now.customer or "")
        case "show":
            return c.ShowCards(coup=coup)
        case "settle":
            return c.Settle(coup=coup)
    return c.CloseBets(coup=coup) if table.rules.physical_shoe else c.Deal(coup=coup)


class TimeOut(Command):
    """It names what was awaited, so a second service, or a late one, does nothing."""

    name = "table.time-out"
    roles = frozenset()

    table: str
    awaited: str

    def decide(self, work: UnitOfWork) -> Answer:
        table = work.find(Table, self.table)
        if _seconds(table) is None or _awaited(table) != self.awaited:
            raise PrivateRefusal("moved_on", f"table {self.table} has moved on")
        return _move(work.context, table).decide(work)


@dataclass
class _Wait:
    awaited: str
    since: datetime
    due: datetime | None = None
    #: Who was there, with what, when the bank was last offered unasked.
    offered_to: object = None


class Timekeeper:
    """Timers are table state and waits run from events' times, so a restart loses nothing."""

    def __init__(self, context: Context, system: Session) -> None:
        self._context, self._system = context, system
        self._waits: dict[str, _Wait] = {}

    def watches(self, name: str) -> bool:
        return name in self._waits

    def look_at(self, names: Iterable[str]) -> None:
        """Call it with the tables that may have changed."""
        for name in names:
            with self._context.tables.current(name) as table:
                if table.timers and table.time:
                    self._waits[name] = self._wait(table, table.time, self._waits.get(name))
                else:
                    self._waits.pop(name, None)

    def _wait(self, table: Table, latest: datetime, before: _Wait | None) -> _Wait:
        wait = _Wait(_awaited(table), latest)
        if before:
            wait.offered_to = before.offered_to
            wait.since = before.since if before.awaited == wait.awaited else latest
        seconds = _seconds(table)
        # A bank that nobody wants would otherwise go round the table, and fill the log, for ever.
        if turn(table).action == "offer_bank" and _company(table) == wait.offered_to:
            seconds = None
        wait.due = None if seconds is None else wait.since + timedelta(seconds=seconds)
        return wait

    def act(self) -> None:
        """Do what is due. A move that is refused is tried again only when the table changes."""
        now = self._context.now()
        sent = [
            (name, wait, self._system.submit(TimeOut(table=name, awaited=wait.awaited)))
            for name, wait in self._waits.items()
            if wait.due and wait.due <= now
        ]
        for name, wait, future in sent:
            with suppress(Refusal):
                future.result()
            wait.due = None
            if wait.awaited.startswith("offer_bank"):
                with self._context.tables.current(name) as table:
                    wait.offered_to = _company(table)
                wait.awaited = ""


def _company(table: Table) -> object:
    return table.tenures, [(patron.customer, patron.stack) for patron in table.patrons.values()]
