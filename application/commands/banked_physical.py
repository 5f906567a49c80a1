"""Commands for a physical shoe in the games that a customer banks."""

from pydantic import Field

from ...domain.games.banked import physical_actions
from ...domain.games.banked.physical_events import HandTurned
from ...domain.table.session import TableSession
from ...domain.table.shoe_events import Entry
from ...domain.table.state import Hand
from ..fields import CardFace
from ..replies.turned_hands import TurnedHandReply
from ..writing.unit_of_work import UnitOfWork
from .at_table import OnCoup
from .command import FLOOR, Answer


class DealDown(OnCoup):
    """In chemin de fer or banque, say that a physical shoe's first cards were dealt face down."""

    name = "coup.deal-down"
    roles = FLOOR

    cards: int | None = Field(
        default=None, ge=1, le=1000, description="How many. Without it, all that are still due."
    )

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        physical_actions.deal_down(session, self.coup, self.cards)


class TurnHand(OnCoup):
    """Give the faces of a hand's two face-down physical cards, in the order dealt."""

    name = "coup.turn-hand"
    reply = TurnedHandReply
    roles = FLOOR

    hand: Hand
    first: CardFace
    second: CardFace
    entry: Entry = "keyed"

    def perform(self, work: UnitOfWork, session: TableSession) -> Answer:
        cards = (self.first, self.second)
        physical_actions.turn_hand(session, self.coup, self.hand, cards, self.entry)
        turned = next(event for _, _, event in work.events if isinstance(event, HandTurned))
        return {"impossible": turned.impossible}


class DecideFor(OnCoup):
    """With a physical shoe, draw or stand as dealer for a holder who is absent or out of time."""

    name = "coup.decide-for"
    roles = FLOOR

    hand: Hand
    draw: bool

    def perform(self, work: UnitOfWork, session: TableSession) -> None:
        physical_actions.decide_for(session, self.coup, self.hand, draw=self.draw)
        self.settle_if_complete(session)
