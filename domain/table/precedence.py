"""The stored form in which a coup's opening restates its game's state.

Format 1 fixes these fields for all games. A game fills in those it uses: see ``GameState``.
"""

from typing import Annotated, Literal

from ..events import Value
from .catalogue import HANDS, KeyOf

CallKind = Literal["banco", "avec_la_table", "cheval"]


class Call(Value):
    customer: str
    call: CallKind


class Precedence(Value):
    """What earlier coups have left to decide whose turn it is."""

    #: The rotation goes on with the first seat after this one.
    after_seat: int = 0
    #: Who holds the shoe in full-size punto banco.
    shoe_holder: str | None = None
    #: Who will not take the shoe at the next close.
    declined: tuple[str, ...] = ()
    #: The stakes on the layout ride from a tie.
    riding: bool = False
    #: The calls whose stakes are on the layout.
    bancos: tuple[Call, ...] = ()
    #: Who lost as banco against this bank, and how many calls running.
    suivi: dict[str, int] = {}
    #: In banque, the seat from which each side's cards go, once they have moved from the first.
    cards_at: dict[Annotated[str, KeyOf(HANDS)], int] = {}
    #: Somebody has held the bank since the table opened.
    banked: bool = False
