"""How stakes on Player and on Banker cancel out."""

from collections.abc import Iterable
from typing import NamedTuple

from ...domain.table.rules import Spot


class Stake(NamedTuple):
    customer: str
    spot: Spot
    amount: int
    net: int


def alike(one: int, other: int) -> bool:
    """The smaller stake is at least four fifths of the larger."""
    return 0 < 4 * max(one, other) <= 5 * min(one, other)


def opposed(one: int, other: int) -> bool:
    """Each is a stake on Player, less that on Banker."""
    return one * other < 0 and alike(abs(one), abs(other))


def exposure(stakes: Iterable[Stake]) -> tuple[int, int]:
    """What these stakes on one coup put at risk, and their sum on Player less that on Banker."""
    player = banker = side_bets = 0
    for _, spot, amount, _ in stakes:
        if spot == "player":
            player += amount
        elif spot == "banker":
            banker += amount
        else:
            side_bets += amount
    return abs(player - banker) + side_bets, player - banker


def pair_of(one: str, other: str) -> tuple[str, str]:
    """Two ids in their usual order, in which C9 comes before C10."""
    return (one, other) if (len(one), one) < (len(other), other) else (other, one)
