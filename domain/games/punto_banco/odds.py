"""Exact odds of a fresh shoe, enumerated through the code that deals and pays at the table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import perm

from ...cards import DECK, RANKS, SUITS, Card, is_pair, points, total
from ...table.rules import Spot
from . import draws, payouts
from .rules import PuntoBancoRules

_Hand = tuple[Card, ...]
#: Player's hand, Banker's hand, and the number of ordered deals that they stand for.
_Deals = tuple[_Hand, _Hand, int]

_MOST_CARDS = 6
#: Suits play no part, so one card stands for each rank.
_BY_RANK = tuple(rank + SUITS[0] for rank in RANKS)
#: A third card counts by its points alone: one card for each count, and how many a deck has.
_BY_POINTS = Counter(next(c for c in _BY_RANK if points(c) == points(card)) for card in DECK)


@dataclass(frozen=True, slots=True)
class ExactOdds:
    #: Ordered six-card deals, by winner: banker, player and tie.
    counts: dict[str, int]
    #: A share of the stake. Commission is included, and nothing is rounded.
    house_edge: dict[Spot, Fraction]


def exact_odds(rules: PuntoBancoRules) -> ExactOdds:
    endings = _endings(rules.decks)
    counts = {"banker": 0, "player": 0, "tie": 0}
    for player, banker, deals in endings:
        lead = total(banker) - total(player)
        counts["banker" if lead > 0 else "player" if lead < 0 else "tie"] += deals
    edges = {
        spot: Fraction(
            -sum(deals * _net(rules, spot, player, banker) for player, banker, deals in endings),
            sum(counts.values()),
        )
        for spot in rules.spots
    }
    return ExactOdds(counts, edges)


def deals_by_payout(rules: PuntoBancoRules, spots: Sequence[Spot]) -> list[_Deals]:
    """One example of each way in which these spots can pay together, with its number of deals."""
    merged: dict[object, _Deals] = {}
    for player, banker, deals in _endings(rules.decks):
        pays = tuple(payouts.odds(rules, spot, player, banker) for spot in spots)
        merged[pays] = (player, banker, deals + (merged[pays][2] if pays in merged else 0))
    return list(merged.values())


def _net(rules: PuntoBancoRules, spot: Spot, player: _Hand, banker: _Hand) -> int | Fraction:
    gain = payouts.odds(rules, spot, player, banker)
    if gain <= 0:
        return gain
    return gain * (1 - Fraction(payouts.commission_percent(rules, spot)) / 100)


@cache
def _endings(decks: int) -> tuple[_Deals, ...]:
    """Every complete coup. Those that agree in all that a spot can ask about are merged."""
    examples: dict[object, tuple[_Hand, _Hand]] = {}
    counts: Counter[object] = Counter()
    for opening in _openings(decks):
        for player, banker, deals in _play_on(decks, *opening):
            kind = (_traits(player), _traits(banker))
            examples.setdefault(kind, (player, banker))
            counts[kind] += deals
    return tuple((*hands, counts[kind]) for kind, hands in examples.items())


@cache
def _traits(hand: _Hand) -> tuple[int, int, bool]:
    return len(hand), total(hand), is_pair(hand)


def _openings(decks: int) -> Iterator[_Deals]:
    """The first four cards. Hands with the same points, both pairs or both not, are merged."""
    examples: dict[object, _Hand] = {}
    alike = {
        hand: examples.setdefault((*sorted(map(points, hand)), is_pair(hand)), hand)
        for hand in product(_BY_RANK, repeat=2)
    }
    counts: Counter[tuple[_Hand, _Hand]] = Counter()
    for player, banker in product(alike, repeat=2):
        cards, deals = player + banker, 1
        for index, card in enumerate(cards):
            deals *= decks * len(SUITS) - cards[:index].count(card)
        counts[alike[player], alike[banker]] += deals
    return ((player, banker, deals) for (player, banker), deals in counts.items())


def _play_on(decks: int, player: _Hand, banker: _Hand, deals: int) -> Iterator[_Deals]:
    hand = draws.next_hand(player, banker)
    if hand is None:
        out = len(player) + len(banker)
        yield player, banker, deals * perm(decks * len(DECK) - out, _MOST_CARDS - out)
        return
    gone = [points(card) for card in player + banker]
    for card, in_a_deck in _BY_POINTS.items():
        if left := decks * in_a_deck - gone.count(points(card)):
            hands = ((*player, card), banker) if hand == "player" else (player, (*banker, card))
            yield from _play_on(decks, *hands, deals * left)
