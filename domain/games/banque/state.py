"""What a banque table remembers besides: the auction, and whose turn it is to hold the cards."""

from dataclasses import dataclass, field
from typing import Any

from ...events import Value
from ...refusal import Refusal
from ...table.state import Hand, Table
from ..banked.state import BankedState


class Bid(Value):
    customer: str
    amount: int
    open: bool


@dataclass(slots=True)
class BanqueState(BankedState):
    #: The bids so far, while an auction is open.
    auction: list[Bid] | None = None
    #: The seat from which each side's cards go, once they have moved from the first.
    cards_at: dict[Hand, int] = field(default_factory=dict)

    @property
    def seeking_banker(self) -> bool:
        return self.offers is not None or self.auction is not None

    def on_closing(self) -> None:
        self.offers = self.auction = None

    def restated(self) -> dict[str, Any]:
        return BankedState.restated(self) | {"cards_at": self.cards_at}


def state_of(table: Table) -> BanqueState:
    if not isinstance(table.game_state, BanqueState):
        raise Refusal("wrong_game", f"table {table.name} does not play banque")
    return table.game_state


def bids_at(table: Table) -> list[Bid] | None:
    """At a table of any game. None unless an auction is open."""
    return table.game_state.auction if isinstance(table.game_state, BanqueState) else None
