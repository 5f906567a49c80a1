"""What the detectors read, and what they find."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from ...domain.table.rules import Spot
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
]


class Stake(NamedTuple):
    customer: str
    spot: Spot
    amount: int
    net: int


class Coup(NamedTuple):
    id: str
    table: str
    game: str
    time: datetime
    banker: str = "house"
    stakes: Sequence[Stake] = ()
    #: Only punto banco has exact odds.
    paytable: Paytable | None = None


@dataclass(frozen=True)
class Alert:
    kind: Kind
    time: datetime
    explanation: str
    coups: Sequence[Coup]
    customers: tuple[str, ...] = ()
    #: Tables, with their games, that it concerns besides those of its coups.
    also_at: frozenset[tuple[str, str]] = frozenset()

    @property
    def places(self) -> set[tuple[str, str]]:
        return {(coup.table, coup.game) for coup in self.coups} | self.also_at
