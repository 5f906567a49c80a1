"""Cards that staff typed into a correction, and what the table recorded at their positions."""

from collections.abc import Iterable
from itertools import dropwhile

from ...domain.cards import Card
from ...domain.corrections.coups import Played
from ...domain.corrections.history import History, coups_of, onward, version_of
from ...domain.table.coup_events import CoupOpened, PlayedCard
from ...domain.table.shoe_events import CardShown, CardTaken, ShoeRetired
from ...domain.table.state import Table

#: A coup has at least four cards and at most six, so a correction can add two.
_MOST_ADDED = 2


def supplied_positions(played: Played | None, cards: Iterable[PlayedCard]) -> list[int]:
    """The positions of those cards that the table did not deal to this coup."""
    dealt = {one.position: one.card for one in played.settlement.cards} if played else {}
    return [one.position for one in cards if dealt.get(one.position) != one.card]


def recorded_after(history: History, played: Played) -> dict[int, Card]:
    """By position, the next cards that left a physical shoe after the coup's own.

    A card that has not been dealt, or that nobody has seen, is left out.
    """
    if not played.rules.physical_shoe:
        return {}
    table, shoe, number = played.coup.split("-")
    stream, last, found = Table.stream_of(table), played.settlement.cards[-1].position, {}
    events = (
        recorded.event
        for recorded in onward(
            history, stream, version_of(history, stream, (int(shoe), int(number)))
        )
    )
    for event in dropwhile(lambda event: not isinstance(event, CoupOpened), events):
        if isinstance(event, ShoeRetired):
            break
        if isinstance(event, CardTaken | CardShown):
            if event.card and event.position > last:
                found[event.position] = event.card
            if event.position == last + _MOST_ADDED:
                break
    return found


def offered_cards(history: History, coup: str, after: int) -> dict[int, Card]:
    """The recorded cards that follow a position without a gap, for a hand that must now draw."""
    played, offered = played_coup(history, coup), dict[int, Card]()
    recorded = recorded_after(history, played) if played else {}
    while (position := after + len(offered) + 1) in recorded:
        offered[position] = recorded[position]
    return offered


def played_coup(history: History, coup: str) -> Played | None:
    """None unless the coup was settled."""
    return next((played for _, played in coups_of(history, coup)), None)
