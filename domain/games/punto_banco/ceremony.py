"""The full-size game, in which a customer holds the shoe and the cards go to customers."""

from typing import Literal

from ...events import Event
from ...table import moves
from ...table.session import TableSession
from ...table.state import Patron, Table
from .state import state_of

Unfit = Literal["declined", "no_banker_bet", "player_bet"]
Release = Literal[Unfit, "passed", "player_won", "left", "rules_changed"]


class ShoeDeclined(Event):
    """A customer said that they will not hold the shoe for the next coup."""

    topic = "table.shoe_declined"

    customer: str

    def apply(self, table: Table) -> None:
        state_of(table).declined += (self.customer,)


class HolderSkipped(Event):
    """The shoe went past a customer."""

    topic = "table.holder_skipped"

    coup: str
    seat: int
    customer: str
    because: Unfit


class ShoeTaken(Event):
    """A customer began to hold the shoe."""

    topic = "table.shoe_taken"

    coup: str
    seat: int
    customer: str

    def apply(self, table: Table) -> None:
        state = state_of(table)
        state.shoe_holder, state.after_seat = self.customer, self.seat


class ShoeReleased(Event):
    """A customer stopped holding the shoe."""

    topic = "table.shoe_released"

    customer: str
    because: Release

    def apply(self, table: Table) -> None:
        state_of(table).shoe_holder = None


def release(session: TableSession, because: Release) -> None:
    if holder := state_of(session.table).shoe_holder:
        session.record(ShoeReleased(customer=holder, because=because))


def find_holder(session: TableSession) -> None:
    """At the close: the holder keeps the shoe if they may, or it goes once round the seats."""
    table = session.table
    if holder := state_of(table).shoe_holder:
        unfit = _unfit(table, table.patrons[holder])
        if unfit is None:
            return
        release(session, unfit)
    coup, seated = table.live_coup.id, table.seated()
    for seat in table.seats_after(state_of(table).after_seat):
        patron = seated.get(seat)
        if patron is None or patron.customer == holder:
            continue
        unfit = _unfit(table, patron)
        if unfit is None:
            session.record(ShoeTaken(coup=coup, seat=seat, customer=patron.customer))
            return
        session.record(HolderSkipped(coup=coup, seat=seat, customer=patron.customer, because=unfit))


def _unfit(table: Table, patron: Patron) -> Unfit | None:
    if patron.customer in state_of(table).declined:
        return "declined"
    if "player" in patron.stakes:
        return "player_bet"
    return None if "banker" in patron.stakes else "no_banker_bet"


def assign_hands(session: TableSession, order: list[Patron]) -> None:
    holder = state_of(session.table).shoe_holder
    moves.assign_to_largest(session, "player", order)
    moves.assign_hand(session, "banker", holder, "holds_shoe" if holder else "no_holder")
