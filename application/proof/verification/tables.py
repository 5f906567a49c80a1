"""Decides each table's play again, and checks its stacks, stakes and bank against the ledger."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from ....domain import ledger
from ....domain.events import Recorded
from ....domain.money import Currency
from ....domain.registry import POSTINGS
from ....domain.replay.referee import Difference, Referee
from ....domain.table.coup_events import CoupOpened
from ....domain.table.floor_events import CustomerLeft
from ....domain.table.state import Table
from .books import Books
from .corrections import CorrectionChecks
from .earlier import Earlier
from .findings import Report
from .shoes import SHOE_EVENTS, Shoes


class _Watched:
    def __init__(self, table: Table, money: Currency) -> None:
        self.referee = Referee(table, money)
        #: Since the last comparison with the ledger, each customer's first event that moved money.
        #: The house's is under None.
        self.moved: dict[str | None, Recorded] = {}
        #: A table that has parted from the ledger is reported once.
        self.agrees = True


class Tables:
    def __init__(
        self,
        money: Currency,
        books: Books,
        shoes: Shoes,
        corrections: CorrectionChecks,
        report: Report,
    ) -> None:
        self._money, self._report = money, report
        self._books, self._shoes, self._corrections = books, shoes, corrections
        self._tables: dict[str, _Watched] = {}

    def resume(self, earlier: Earlier) -> None:
        """Bring each table to where it stood. What was judged before is not reported again."""
        for stream in earlier.streams_of(Table.kind):
            table, since = earlier.table(stream)
            self._books.resume_table(table, since)
            watched = self._tables[stream] = _Watched(table, self._money)
            for _, events in groupby(since, attrgetter("command")):
                self._judge(watched.referee, list(events))
            for recorded in watched.referee.waiting:
                if type(recorded.event) in POSTINGS or type(recorded.event) is CustomerLeft:
                    watched.moved.setdefault(vars(recorded.event)["customer"], recorded)
            if table.shoe and not table.shoe.physical:
                topics = tuple(event.topic for event in SHOE_EVENTS)
                for recorded in earlier.events(stream, table.shoe.version, topics):
                    if type(recorded.event) in SHOE_EVENTS:
                        self._shoes.see(recorded)

    def check(self, stream: str, events: list[Recorded], through: int) -> None:
        """Check one table's events from one command, whose last position is ``through``."""
        watched = self._tables.get(stream)
        if watched is None:
            watched = self._tables[stream] = _Watched(
                Table(name=stream.partition(":")[2]), self._money
            )
        for recorded in events:
            event: Any = recorded.event
            kind = type(event)
            if kind in POSTINGS or kind is CustomerLeft:
                watched.moved.setdefault(event.customer, recorded)
            elif kind in SHOE_EVENTS:
                self._shoes.see(recorded)
        for difference in self._judge(watched.referee, events):
            self._differs(difference, through)
        if watched.moved and not watched.referee.waiting:
            self._compare(watched, through)

    def _judge(self, referee: Referee, events: list[Recorded]) -> list[Difference]:
        try:
            return referee.judge(events)
        except (ArithmeticError, AttributeError, StopIteration, TypeError, ValueError):
            at = referee.waiting[0] if referee.waiting else events[-1]
            referee.fold_waiting()
            return [Difference(at, None, "this cannot follow the events before it")]

    def _differs(self, difference: Difference, through: int) -> None:
        recorded, report = difference.recorded, self._report
        # A coup's opening event repeats earlier state, which correcting the coup cannot fix.
        coup = None if type(recorded.event) is CoupOpened else getattr(recorded.event, "coup", None)
        if coup == difference.coup and coup and self._corrections.is_corrected(coup):
            wrong = f"{difference.message}; {coup} has since been corrected"
            report.notes.at(recorded, "corrected", wrong)
        else:
            report.doubt(recorded, through, "against_rules", difference.message)

    def _compare(self, watched: _Watched, through: int) -> None:
        moved, watched.moved = watched.moved, {}
        table, balances = watched.referee.table, self._books.balances
        holdings = [(*held, recorded) for c, recorded in moved.items() for held in _of(table, c)]
        if table.tenure:
            bank = ledger.bank(table.name, table.tenure.number)
            holdings.append((bank, table.tenure.balance, next(iter(moved.values()))))
        for account, held, recorded in holdings:
            if held != balances.get(account, 0) and watched.agrees:
                watched.agrees = False
                wrong = f"after its command {self._books.disagreement(account, held)}"
                self._report.doubt(recorded, through, "books_differ", wrong)

    def finish(self, through: int) -> dict[str, int]:
        """What the tables hold in stacks and stakes, by ledger account."""
        held: dict[str, int] = {}
        for watched in self._tables.values():
            referee, table = watched.referee, watched.referee.table
            if referee.waiting:
                why = "from here on, its table cannot be decided again until the cards are shown"
                self._report.unchecked.at(referee.waiting[0], "face_down", why)
                referee.fold_waiting()
            if watched.moved:
                self._compare(watched, through)
            for customer in table.patrons:
                held.update(_of(table, customer))
        return held


def _of(table: Table, customer: str | None) -> Iterator[tuple[str, int]]:
    if customer:
        patron = table.patrons.get(customer)
        yield ledger.stack(table.name, customer), patron.stack if patron else 0
        yield ledger.wager(table.name, customer), sum(patron.stakes.values()) if patron else 0
