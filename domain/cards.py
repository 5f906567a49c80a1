"""Cards and totals. A card is its rank and suit as text, such as ``Ah`` or ``Td``."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import StringConstraints

RANKS = "A23456789TJQK"
SUITS = "cdhs"

Card = Annotated[str, StringConstraints(pattern=r"^[A2-9TJQK][cdhs]$")]

#: One deck in the order from which every committed shuffle starts.
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

_POINTS = dict(zip(RANKS, (1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0), strict=True))


def points(card: Card) -> int:
    return _POINTS[card[0]]


def total(hand: Iterable[Card]) -> int:
    return sum([_POINTS[card[0]] for card in hand]) % 10


def is_natural(hand: Sequence[Card]) -> bool:
    return len(hand) == 2 and total(hand) >= 8


def is_pair(hand: Sequence[Card]) -> bool:
    return hand[0][0] == hand[1][0]


def burn_count(shown: Card) -> int:
    """How many more cards are burned after this one is shown."""
    return points(shown) or 10
