"""Signs of a bad shuffle or a wrong pack in the cards of a physical shoe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, permutations
from typing import NamedTuple

from ...domain.card_patterns import ordered_runs, surplus_cards
from ...domain.cards import Card
from ..plurals import counted
from .alert import Alert, Coup, Kind
from .repeats import repeated_runs

_QUOTED = 8


class Seen(NamedTuple):
    card: Card
    #: None for a burned card, which goes with the coup that came next.
    hand: str | None
    coup: Coup


@dataclass(frozen=True)
class Shoe:
    id: str
    decks: int
    #: In the order in which they left it, with None for a card that nobody saw.
    cards: Sequence[Seen | None]
    #: This many left it on an earlier day, and were judged then.
    judged: int = 0

    @property
    def faces(self) -> list[Card | None]:
        return [seen.card if seen else None for seen in self.cards]

    def orders(self) -> Iterator[list[Card | None]]:
        """As dealt, and as the discards lie when each hand is picked up whole."""
        yield self.faces
        in_play = (seen for seen in self.cards if seen and seen.hand)
        coups = [list(cards) for _, cards in groupby(in_play, lambda seen: seen.coup.id)]
        names = dict.fromkeys(seen.hand for cards in coups for seen in cards)
        for hands in permutations(names):
            yield [s.card for cards in coups for hand in hands for s in cards if s.hand == hand]


def shoe_alerts(shoe: Shoe, earlier: Sequence[Shoe]) -> Iterator[Alert]:
    faces = shoe.faces
    ordered = ordered_runs([face or "?" for face in faces])
    runs = [range(start, start + length) for start, length in ordered]
    yield from _runs("factory_order", shoe, runs, "in factory order")
    for other in earlier:
        runs = list(repeated_runs(faces, other.orders()))
        how = f"in an order repeated from shoe {other.id}"
        for alert in _runs("repeated_run", shoe, runs, how):
            yield replace(alert, about=(shoe.id, other.id))
    yield from _excess(shoe, faces)


def _runs(kind: Kind, shoe: Shoe, runs: Sequence[range], how: str) -> Iterator[Alert]:
    if not runs or runs[-1].stop <= shoe.judged:
        return
    longest = max(runs, key=len)
    quoted = " ".join(face or "?" for face in shoe.faces[longest.start :][: len(longest)][:_QUOTED])
    explanation = (
        f"Shoe {shoe.id} dealt {sum(map(len, runs))} cards {how}, in {counted(len(runs), 'run')}. "
        f"The longest is cards {longest.start + 1} to {longest.stop}, and begins {quoted}."
    )
    yield _alert(kind, shoe, [place for run in runs for place in run], explanation)


def _excess(shoe: Shoe, faces: Sequence[Card | None]) -> Iterator[Alert]:
    surpluses = surplus_cards(filter(None, faces), shoe.decks)
    cards = {surplus.card for surplus in surpluses}
    places = [place for place, face in enumerate(faces) if face in cards]
    if places and places[-1] >= shoe.judged:
        copies = ", ".join(f"{surplus.seen} copies of {surplus.card}" for surplus in surpluses)
        explanation = (
            f"Shoe {shoe.id} showed {copies}. With {counted(shoe.decks, 'deck')} it should hold "
            f"{shoe.decks} of each card."
        )
        yield _alert("excess_copies", shoe, places, explanation)


def _alert(kind: Kind, shoe: Shoe, places: Sequence[int], explanation: str) -> Alert:
    coups = list({seen.coup.id: seen.coup for at in places if (seen := shoe.cards[at])}.values())
    return Alert(kind, coups[-1].time, explanation, coups, about=(shoe.id,))
