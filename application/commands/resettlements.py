"""The command that asks to settle a coup again."""

from typing import Any

from pydantic import Field

from ...domain.refusal import BadInput, Refusal
from ..fields import CardFace
from ..replay.dossier import history_of
from ..replay.supplied_cards import offered_cards
from ..writing.unit_of_work import UnitOfWork
from . import correcting
from .corrections import AboutCoup


class RequestResettlement(AboutCoup):
    """Ask to settle a coup again: with a physical card corrected, or in punto banco as it lies."""

    name = "correction.resettle"
    action = "resettle"

    position: int | None = Field(default=None, ge=1, le=1000, description="The card's position.")
    card: CardFace | None = Field(default=None, description="What that card really was.")
    next_cards: tuple[CardFace, ...] = Field(
        default=(), max_length=2, description="Cards from the shoe, if a hand must now draw."
    )

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        if (self.position is None) != (self.card is None):
            raise BadInput("bad_request", "give both the card and its position, or neither")
        played, _, now = correcting.standing_of(work, self.coup)
        faces = {dealt.position: dealt.card for dealt in (*played.settlement.cards, *now.cards)}
        if self.position and self.card:
            if self.position not in faces:
                positions = ", ".join(map(str, faces))
                raise Refusal("wrong_position", f"the cards of {self.coup} lie at {positions}")
            faces[self.position] = self.card
        cards = (*faces.values(), *self.next_cards)
        try:
            remedy = correcting.resettle(work, self.coup, cards)
        except Refusal as refusal:
            if refusal.code != "card_needed":
                raise
            offer = self._offer(work, max(faces) + len(self.next_cards))
            raise Refusal(refusal.code, refusal.message + offer) from None
        # A next card that no hand draws is not kept.
        kept = max(len(faces), len(remedy.settlement.cards))
        return {"changes": remedy.changes, "cards": cards[:kept]}

    def _offer(self, work: UnitOfWork, after: int) -> str:
        offered = offered_cards(history_of(work.context), self.coup, after)
        cards = " and ".join(f"{card} at position {at}" for at, card in offered.items())
        return f". The table recorded {cards}" if cards else ""
