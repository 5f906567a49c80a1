"""Cards that staff typed into a correction, and what the table recorded at their positions."""

from collections.abc import Iterable

from ...domain.cards import Card
from ...domain.table.coup_events import PlayedCard
from ...domain.table.shoe_events import CardShown, CardTaken, ShoeLoaded, ShoeRetired
from ..context import Context
from .dossier import Dossier

#: A coup has at least four cards and at most six, so a correction can add two.
_MOST_ADDED = 2
#: Small, so that little is read beyond the cards that are wanted.
_PAGE = 100


def supplied_positions(dossier: Dossier, cards: Iterable[PlayedCard]) -> list[int]:
    """The positions of those cards that the table did not deal to this coup."""
    played = dossier.played()
    dealt = {one.position: one.card for one in played.settlement.cards} if played else {}
    return [one.position for one in cards if dealt.get(one.position) != one.card]


def recorded_after(context: Context, dossier: Dossier) -> dict[int, Card]:
    """By position, the next cards that left a physical shoe after the coup's own.

    A card that has not been dealt, or that nobody has seen, is left out.
    """
    played = dossier.played()
    if played is None or not isinstance(dossier.shoe.event, ShoeLoaded):
        return {}
    last, opening, found = played.settlement.cards[-1].position, dossier.run[0], {}
    for recorded in context.aggregates.versions(opening.stream, opening.version, page_size=_PAGE):
        event = recorded.event
        if isinstance(event, ShoeRetired):
            break
        if isinstance(event, CardTaken | CardShown):
            if event.card and event.position > last:
                found[event.position] = event.card
            if event.position == last + _MOST_ADDED:
                break
    return found


def offered_cards(context: Context, dossier: Dossier, after: int) -> dict[int, Card]:
    """The recorded cards that follow a position without a gap, for a hand that must now draw."""
    recorded, offered = recorded_after(context, dossier), dict[int, Card]()
    while (position := after + len(offered) + 1) in recorded:
        offered[position] = recorded[position]
    return offered
