"""The two tableaux: their seats, their stakes, and who holds their cards."""

from typing import Literal

from ...table import moves
from ...table.game import Ended
from ...table.rules import Spot
from ...table.session import TableSession
from ...table.state import Patron, Table
from .events import CardsMovedOn
from .state import state_of

Side = Literal["right", "left"]

#: From the banker outwards.
SEATS: dict[Side, tuple[int, ...]] = {"right": (1, 2, 3, 4, 5), "left": (10, 9, 8, 7, 6)}


def side_of(seat: int | None) -> Side | None:
    return next((side for side, seats in SEATS.items() if seat in seats), None)


def halves(amount: int) -> dict[Side, int]:
    """An odd unit goes on the right."""
    return {"right": amount - amount // 2, "left": amount // 2}


def parts(spot: Spot, stake: int) -> dict[Side, int]:
    """How much of a stake lies on each side."""
    if spot == "cheval":
        return {side: half for side, half in halves(stake).items() if half}
    return {side: stake for side in SEATS if side == spot}


def _stake_on(patron: Patron, side: Side) -> int:
    return sum(parts(spot, stake).get(side, 0) for spot, stake in patron.stakes.items())


def staked_on(table: Table, side: Side) -> int:
    return sum(_stake_on(patron, side) for patron in table.patrons.values())


def _from(side: Side, seat: int) -> tuple[int, ...]:
    start = SEATS[side].index(seat)
    return SEATS[side][start:] + SEATS[side][:start]


def assign_cards(session: TableSession, side: Side) -> None:
    table = session.table
    for banco in state_of(table).bancos:
        if side_of(table.patrons[banco.customer].seat) == side:
            moves.assign_hand(session, side, banco.customer, "banco")
            return
    seated, start = table.seated(), state_of(table).cards_at.get(side, SEATS[side][0])
    for seat in _from(side, start):
        if seat in seated and _stake_on(seated[seat], side):
            if seat != start:
                session.record(CardsMovedOn(hand=side, seat=seat, because="no_stake"))
            moves.assign_hand(session, side, seated[seat].customer, "in_turn")
            return
    # Any stake on this side is a bystander's, or à cheval from the other side.
    moves.assign_hand(session, side, None, "no_holder" if staked_on(table, side) else "no_stake")


def move_cards_on(session: TableSession, ended: Ended) -> None:
    """A side that lost passes its cards to the next seat, unless a banco or the dealer had them."""
    if state_of(session.table).last_bancos:
        return
    for side, seats in SEATS.items():
        if ended.settled.results[side] == "lose" and ended.coup.holders[side]:
            held_at = state_of(session.table).cards_at.get(side, seats[0])
            session.record(
                CardsMovedOn(hand=side, seat=_from(side, held_at)[1], because="side_lost")
            )
