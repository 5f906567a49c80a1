"""One row of a hand log once it has been read, and what can be found wrong with it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...domain.games.punto_banco.rules import PuntoSpot

Winner = Literal["player", "banker", "tie"]
#: Cards as far as the log knows them: ``Kh``, ``K``, or ``0`` for a ten or court card.
Hand = tuple[str, ...]

#: Amounts are integers of this many decimal places: past any currency's, short of float residue.
PLACES = 4


class Finding(NamedTuple):
    row: int | None
    rule: str
    message: str


class Wager(NamedTuple):
    spot: PuntoSpot
    stake: int
    net: int


@dataclass(slots=True)
class Entry:
    row: int
    #: Both are empty where the row has no cards, or none that can be told into two hands.
    player: Hand = ()
    banker: Hand = ()
    had_cards: bool = False
    #: A further wager on the coup of the entry before.
    continues: bool = False
    void: bool = False
    winner: Winner | None = None
    player_total: int | None = None
    banker_total: int | None = None
    wager: Wager | None = None
    #: The cells that could not be read.
    faults: tuple[Finding, ...] = ()
    table: str = ""
    shoe: str = ""
    coup: str = ""
    time: str = ""
    customer: str = ""


def show(cards: Hand) -> str:
    return " ".join(cards)
