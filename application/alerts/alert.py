"""What the detectors read, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal, NamedTuple

from ...projections.patterns.stakes import Stake
from .paytable import Paytable

Kind = Literal[
    "factory_order",
    "repeated_run",
    "excess_copies",
    "both_sides",
    "both_sides_pair",
    "little_play",
    "customer_win",
    "table_win",
    "late_bets",
    "structuring",
    "pass_through",
    "opposed_pair",
    "one_way_losses",
    "dealer_win",
    "favouring_mispays",
]


class Coup(NamedTuple):
    id: str
    table: str
    game: str
    time: datetime
    banker: str = "house"
    stakes: Sequence[Stake] = ()
    #: Only punto banco has exact odds.
    paytable: Paytable | None = None
    dealer: str | None = None
    #: The gaming day on which it was settled, if it has stakes.
    day: date = date.min


@dataclass(frozen=True)
class Alert:
    kind: Kind
    time: datetime
    explanation: str
    coups: Sequence[Coup]
    customers: tuple[str, ...] = ()
    #: Tables, with their games, that it concerns besides those of its coups.
    also_at: frozenset[tuple[str, str]] = frozenset()
    #: The tables, shoes or dealers that tell it from others of its kind with the same customers.
    about: tuple[str, ...] = ()
    #: The money at issue, for a kind that is about money and not about coups.
    amount: int | None = None
    #: The first gaming day that it takes in, for a pattern over days.
    since: date | None = None
    #: The guests who were identified as its customer, and whose play it counts.
    guests: tuple[str, ...] = ()

    @property
    def pattern(self) -> str:
        """What its alerts share when it goes on over days, such as both_sides_pair-C1.C2."""
        return f"{self.kind}-{'.'.join((*self.customers, *self.about))}"

    def id_on(self, day: date) -> str:
        """A pattern has at most one alert on a gaming day, so nothing need be stored or counted."""
        return f"{day:%Y%m%d}-{self.pattern}"

    @property
    def size(self) -> int:
        """Its money in minor units, or else its coups. Compare only sizes of one pattern."""
        return len(self.coups) if self.amount is None else self.amount

    @property
    def places(self) -> set[tuple[str, str]]:
        return {(coup.table, coup.game) for coup in self.coups} | self.also_at
