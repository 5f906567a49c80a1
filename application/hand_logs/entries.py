"""One row of a hand log once it has been read, and what can be found wrong with it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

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
    file: str = ""
    #: The vendor's own names for the coup and the wager.
    round_id: str = ""
    bet_id: str = ""
    customer: str = ""
    #: On a wrong payout: the net that was due and the net that the log shows, such as "-12.50".
    owed: str = ""
    paid: str = ""
    currency: str = ""

    def as_json(self) -> dict[str, Any]:
        """Without the fields that the log does not give."""
        return {name: value for name, value in self._asdict().items() if value != ""}


class Wager(NamedTuple):
    spot: PuntoSpot
    stake: int
    net: int
    #: Made in the game without commission, where Banker wins half on a 6.
    no_commission: bool = False
    #: Stakes on further spots, where the log gives one net for them all.
    beside: tuple[tuple[PuntoSpot, int], ...] = ()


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
    currency: str = ""
    file: str = ""
    #: The vendor's own names for the coup and the wager.
    round_id: str = ""
    bet_id: str = ""
    #: In place of ``wager``: why the row's money cannot be checked, such as an unknown spot.
    unchecked: str = ""
    #: The person said to leave that money unchecked.
    waived: bool = False


def show(cards: Hand) -> str:
    return " ".join(cards)
