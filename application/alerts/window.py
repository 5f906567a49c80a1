"""What the detectors of patterns over days read: one gaming day, and the days before it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Protocol

from ...projections.mispays.queries import Mispay
from ...projections.patterns.queries import Payment, PersonsDay
from ...projections.patterns.sums import DaySums, Result, ResultKey
from .alert import Coup

#: The gaming days in a window, with the one that is judged.
DAYS = 30


def first_day_of(day: date) -> date:
    return day - timedelta(days=DAYS - 1)


class History(Protocol):
    """Sums of the window's earlier days, and rows of all its days, for these customers."""

    def play(self, customers: Collection[str]) -> Iterable[PersonsDay]: ...
    def results(self, customers: Collection[str]) -> Iterable[tuple[ResultKey, Result]]: ...
    def pairs(self, customers: Collection[str]) -> Counter[tuple[str, str]]: ...
    def coups(self, ids: Collection[str]) -> list[Coup]:
        """Those that were settled, oldest first."""

    def payments(self, first: date, customers: Collection[str] | None) -> Iterable[Payment]:
        """From this day to the window's last, oldest first. None stands for everybody."""

    def mispays(self, first: date) -> Iterable[Mispay]:
        """From this day to the window's last."""


class Window:
    """Sums say where to look. A detector then reads only those customers' coups."""

    def __init__(self, day: date, began: datetime, coups: Sequence[Coup], history: History) -> None:
        #: The cut-off at which ``day`` began.
        self.began = began
        self.day, self.first_day, self.history = day, first_day_of(day), history
        self.today = DaySums()
        for coup in coups:
            self.today.add(coup.id, coup.table, coup.banker, coup.dealer, coup.stakes)

    @cached_property
    def results(self) -> dict[ResultKey, Result]:
        """Over the whole window, of those who played on its last day."""
        found = defaultdict[ResultKey, Result](Result, self.today.results)
        for key, earlier in self.history.results(self.today.coups) if self.today.coups else ():
            found[key] = found[key] + earlier
        return dict(found)

    @cached_property
    def payments(self) -> dict[str, list[Payment]]:
        """Over the whole window, of those who brought in or took out money on its last day."""
        found = defaultdict[str, list[Payment]](list)
        customers = {one["customer"] for one in self.history.payments(self.day, None)}
        for payment in self.history.payments(self.first_day, customers) if customers else ():
            found[payment["customer"]].append(payment)
        return dict(found)

    def at_risk(self, customers: Collection[str]) -> Counter[date]:
        """What they put at risk between them, on each day."""
        found = Counter({self.day: sum(self.today.at_risk.get(one, 0) for one in customers)})
        for row in self.history.play(customers):
            found[row["gaming_day"]] += int(row["at_risk"])
        return found

    def coups_of(self, customers: Collection[str]) -> list[Coup]:
        """Every coup of the window that any of them staked on or banked, oldest first."""
        ids = {coup for row in self.history.play(customers) for coup in row["coups"]}
        ids.update(coup for one in customers for coup in self.today.coups.get(one, ()))
        return self.history.coups(ids)
