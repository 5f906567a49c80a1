"""Adds up one gaming day's settled coups: by person, by dealer, by banker and by pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations
from typing import NamedTuple

from ...domain.table.bank import HOUSE
from ..copy_text import Json
from .stakes import Stake, exposure, opposed, pair_of

#: A pair has a row if they were opposed in this many coups at a table, and in three quarters of
#: those that they shared there. Rows for all pairs would grow with the square of the crowd.
LEAST_OPPOSED = 3


class DayPlayRow(NamedTuple):
    """What a person put at risk, and the ids of the coups that they staked on or banked."""

    event: int
    gaming_day: date
    customer: str
    at_risk: int
    coups: Json


class DayResultRow(NamedTuple):
    """A person's result with another, whose ``role`` is dealer or banker.

    ``squares`` adds up the square of each coup's stake, or of its gain if that is larger.
    """

    event: int
    gaming_day: date
    customer: str
    role: str
    other: str
    coups: int
    staked: int
    net: int
    squares: int


class DayPairRow(NamedTuple):
    """In how many coups two people took opposite sides for like stakes."""

    event: int
    gaming_day: date
    customer: str
    other: str
    opposed: int


@dataclass(slots=True)
class Result:
    """The sums of a DayResultRow."""

    coups: int = 0
    staked: int = 0
    net: int = 0
    squares: int = 0

    def __add__(self, other: "Result") -> "Result":
        return Result(
            self.coups + other.coups,
            self.staked + other.staked,
            self.net + other.net,
            self.squares + other.squares,
        )


#: A customer, a role, and who had that role.
ResultKey = tuple[str, str, str]


@dataclass(slots=True)
class _Sides:
    """One person's coups at one table. Each set of coups is a number with a bit for each coup."""

    on_player: int = 0
    on_banker: int = 0
    #: By the stake on Player less that on Banker.
    by_stake: dict[int, int] = field(default_factory=dict)

    def add(self, bit: int, lean: int) -> None:
        self.by_stake[lean] = self.by_stake.get(lean, 0) | bit
        if lean > 0:
            self.on_player |= bit
        else:
            self.on_banker |= bit

    def mostly_opposed(self, other: "_Sides") -> int:
        """The coups in which they were opposed, or 0 if those are too few for a row."""
        shared = (self.on_player | self.on_banker) & (other.on_player | other.on_banker)
        needed = max(LEAST_OPPOSED, 3 * shared.bit_count() / 4)
        apart = self.on_player & other.on_banker | self.on_banker & other.on_player
        if apart.bit_count() < needed:
            return 0
        found = sum(
            (mine & theirs).bit_count()
            for stake, mine in self.by_stake.items()
            for other_stake, theirs in other.by_stake.items()
            if opposed(stake, other_stake)
        )
        return found if found >= needed else 0


class DaySums:
    def __init__(self) -> None:
        self.at_risk = defaultdict[str, int](int)
        self.coups = defaultdict[str, list[str]](list)
        self.results = defaultdict[ResultKey, Result](Result)
        self._dealt = Counter[str]()
        self._sides = defaultdict[str, defaultdict[str, _Sides]](lambda: defaultdict(_Sides))

    def add(
        self, coup: str, table: str, banker: str, dealer: str | None, stakes: Sequence[Stake]
    ) -> None:
        """One settled coup. A customer who banks it risks what is staked against them."""
        if not stakes:
            return
        bit, sides = 1 << self._dealt[table], self._sides[table]
        self._dealt[table] += 1
        others = [("dealer", dealer)] if dealer else []
        if banker != HOUSE:
            others.append(("banker", banker))
            self.at_risk[banker] += exposure(stakes)[0]
            self.coups[banker].append(coup)
        by_customer = defaultdict[str, list[Stake]](list)
        for stake in stakes:
            by_customer[stake.customer].append(stake)
        for customer, own in by_customer.items():
            at_risk, lean = exposure(own)
            self.at_risk[customer] += at_risk
            self.coups[customer].append(coup)
            if lean:
                sides[customer].add(bit, lean)
            staked = net = 0
            for stake in own:
                staked, net = staked + stake.amount, net + stake.net
            for role, other in others:
                result = self.results[customer, role, other]
                result.coups += 1
                result.staked += staked
                result.net += net
                result.squares += max(staked, net) ** 2

    def pairs(self) -> Counter[tuple[str, str]]:
        """The pairs that have a row, and in how many coups each was opposed."""
        found = Counter[tuple[str, str]]()
        for sides in self._sides.values():
            for (one, mine), (other, theirs) in combinations(sides.items(), 2):
                if coups := mine.mostly_opposed(theirs):
                    found[pair_of(one, other)] += coups
        return found

    def rows(self, event: int, day: date) -> Iterator[DayPlayRow | DayResultRow | DayPairRow]:
        for customer, coups in sorted(self.coups.items()):
            yield DayPlayRow(event, day, customer, self.at_risk[customer], coups)
        for key, one in sorted(self.results.items()):
            yield DayResultRow(event, day, *key, one.coups, one.staked, one.net, one.squares)
        for pair, count in sorted(self.pairs().items()):
            yield DayPairRow(event, day, *pair, count)
