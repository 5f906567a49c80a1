"""Events of a coup that a customer banks and that is dealt from a physical shoe."""

from typing import Literal

from ...cards import Card
from ...events import Event
from ...table.shoe_events import Entry
from ...table.state import Hand, Table

#: ``against_rule``: the table's drawing rules forbade the choice. ``dealer_against_custom``: the
#: dealer, playing for somebody, did not follow custom.
Fault = Literal["against_rule", "dealer_against_custom", "natural_not_shown"]


class FaceDownDealReported(Event):
    """The dealer dealt this many cards face down from a physical shoe. No face is known."""

    topic = "table.face_down_deal_reported"

    coup: str
    cards: int


class HandTurned(Event):
    """A hand's first two physical cards were turned over, and read."""

    topic = "table.hand_turned"

    coup: str
    hand: Hand
    cards: tuple[Card, Card]
    entry: Entry
    #: The decks cannot hold this many copies of one of them.
    impossible: bool

    def apply(self, table: Table) -> None:
        seen = table.live_shoe.seen
        for card in self.cards:
            seen[card] = seen.get(card, 0) + 1


class RuleBreached(Event):
    """The turned cards show play that the rules forbade. ``total`` is that of the first two.

    ``drew`` is null for a hand that made no decision. ``ruling`` is the house rule's.
    """

    topic = "table.rule_breached"

    coup: str
    hand: Hand
    customer: str | None
    total: int
    drew: bool | None
    fault: Fault
    ruling: Literal["stands", "void"]
