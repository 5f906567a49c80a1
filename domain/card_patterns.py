"""What an honestly shuffled shoe never shows: factory order, and cards that its decks lack.

A card here may be known in part: ``Ah``, the rank ``A`` alone, or ``0`` for a ten or court card
of unknown rank. ``?`` stands for a card that was not seen.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from .cards import RANKS, SUITS

#: The shortest runs that count. Together they turn up by chance in fewer than one honest
#: eight-deck shoe in 100,000.
RUN_WITH_SUITS, RUN_OF_RANKS, RUN_OF_POINTS = 7, 10, 13

_ACE_LOW_AND_HIGH = (RANKS, RANKS[1:] + RANKS[0])
_TO_POINTS = str.maketrans("TJQK", "0000")


class Run(NamedTuple):
    """Cards in factory order. ``start`` counts from 0."""

    start: int
    length: int


class Surplus(NamedTuple):
    """A card, a rank or the ten-valued cards (``0``), seen more often than the decks allow."""

    card: str
    seen: int
    held: int


def ordered_runs(cards: Sequence[str]) -> list[Run]:
    """Each stretch in the order of a new deck: suit after suit, each running up or down."""
    ranks = "".join([card[0] for card in cards])
    suited = "".join([card.ljust(2) for card in cards])
    spans = _spans(suited, 2, RUN_WITH_SUITS, _with_suit) + _spans(ranks, 1, RUN_OF_RANKS, _rank)
    if "0" in ranks:
        spans += _spans(ranks.translate(_TO_POINTS), 1, RUN_OF_POINTS, _points)
    runs: list[Run] = []
    for start, end in sorted(spans):
        if runs and start < runs[-1].start + runs[-1].length:
            last = runs.pop()
            start, end = last.start, max(end, last.start + last.length)
        runs.append(Run(start, end - start))
    return runs


def surplus_cards(cards: Iterable[str], decks: int) -> list[Surplus]:
    """Each excess, listed once: a rank is named only where none of its cards already is."""
    seen = Counter(cards)
    found = [Surplus(c, n, decks) for c, n in seen.items() if len(c) == 2 and n > decks]
    ranks: Counter[str] = Counter()
    for card, copies in seen.items():
        ranks[card[0]] += copies
    named = {surplus.card[0] for surplus in found}
    found += [
        Surplus(rank, ranks[rank], 4 * decks)
        for rank in RANKS
        if ranks[rank] > 4 * decks and rank not in named
    ]
    tens = sum(ranks[rank] for rank in "TJQK0")
    if tens > 16 * decks and not any(surplus.card[0] in "TJQK" for surplus in found):
        found.append(Surplus("0", tens, 16 * decks))
    return found


def _spans(
    text: str, width: int, length: int, spell: Callable[[str, str], str]
) -> list[tuple[int, int]]:
    size = width * length
    windows = _windows(length, spell)
    return [
        (at // width, at // width + length)
        for at in range(0, len(text) - size + 1, width)
        if text[at : at + size] in windows
    ]


@cache
def _windows(length: int, spell: Callable[[str, str], str]) -> frozenset[str]:
    """Every stretch of this length in any suit followed by any suit."""
    windows: set[str] = set()
    for order in _ACE_LOW_AND_HIGH:
        suits = [[spell(rank, suit) for rank in order[::way]] for suit in SUITS for way in (1, -1)]
        for first, second in product(suits, repeat=2):
            both = first + second
            windows.update("".join(both[at : at + length]) for at in range(len(both) - length + 1))
    return frozenset(windows)


def _with_suit(rank: str, suit: str) -> str:
    return rank + suit


def _rank(rank: str, suit: str) -> str:
    return rank


def _points(rank: str, suit: str) -> str:
    return rank.translate(_TO_POINTS)
