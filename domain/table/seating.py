"""Customers come to the table, buy in, cash out and go."""

from collections.abc import Callable, Sequence

from .. import ledger
from ..refusal import Refusal
from . import departures, moves
from .floor_events import BoughtIn, CustomerDeparted, CustomerJoined
from .session import TableSession
from .state import MAX_PATRONS, Departure, Table


def sit(
    session: TableSession, customer: str, seat: int | None, lot: Callable[[Sequence[int]], int]
) -> None:
    """Take a seat: the one asked for, the first free one, or where the rules say so, by lot."""
    table = session.table
    _require_room(table, customer)
    patron = table.patrons.get(customer)
    if patron and patron.seat is not None:
        raise Refusal("already_seated", f"{customer} has seat {patron.seat} at {table.name}")
    if patron and patron.stakes:
        raise Refusal("stake_in_play", f"{customer} may take a seat once their stake is decided")
    taken = table.seated()
    free = [number for number in table.rules.seat_order if number not in taken]
    if not free:
        raise Refusal("table_full", f"every seat at {table.name} is taken; come as a bystander")
    by_lot = table.rules.draws_seats
    if by_lot and seat is not None:
        raise Refusal("seats_by_lot", f"seats at {table.name} are drawn by lot; name none")
    if seat is None:
        seat = lot(free) if by_lot else free[0]
    if seat not in free:
        raise Refusal("seat_unavailable", f"the free seats are {', '.join(map(str, free))}")
    session.record(CustomerJoined(customer=customer, seat=seat, by_lot=by_lot))


def stand_by(session: TableSession, customer: str) -> None:
    _require_room(session.table, customer)
    if customer in session.table.patrons:
        raise Refusal("already_at_table", f"{customer} is at table {session.table.name}")
    session.record(CustomerJoined(customer=customer, seat=None, by_lot=False))


def _require_room(table: Table, customer: str) -> None:
    moves.require_not_closed(table)
    patron = table.patrons.get(customer)
    if patron and patron.leaving:
        raise Refusal("stake_in_play", f"{customer} may come back once their stake is decided")
    if patron is None and len(table.patrons) >= MAX_PATRONS:
        raise Refusal("table_full", f"a table holds at most {MAX_PATRONS:,} customers")


def buy_in(session: TableSession, customer: str, amount: int) -> None:
    table = session.table
    moves.require_not_closed(table)
    table.patron(customer)
    if ledger.is_guest(customer):
        raise Refusal("guest_has_no_account", f"{customer} is a guest; take cash or chips")
    move = session.move(amount, ledger.account(customer), ledger.stack(table.name, customer))
    session.record(BoughtIn(**move, customer=customer))


def cash_out(session: TableSession, customer: str, amount: int | None) -> None:
    """With no amount, the whole stack. A guest takes it in chips."""
    send = departures.hand_over_chips if ledger.is_guest(customer) else departures.send_to_account
    send(session, customer, part_of_stack(session, customer, amount))


def part_of_stack(session: TableSession, customer: str, amount: int | None) -> int:
    """An amount that the stack holds. With none, all of it."""
    patron = session.table.patron(customer)
    if not patron.stack:
        raise Refusal("insufficient_stack", f"{customer}'s stack is empty")
    amount = patron.stack if amount is None else amount
    moves.require_stack(session, patron, amount)
    return amount


def depart(session: TableSession, customer: str, cause: Departure) -> None:
    """Other customers read a table's events, so one who is made to leave has simply stood."""
    depart_as_recorded(session, customer, "table_closed" if cause == "table_closed" else "stood")


def depart_as_recorded(session: TableSession, customer: str, cause: Departure) -> None:
    """For deciding a stored departure again, since format 1 also recorded ``excluded``."""
    patron = session.table.patron(customer)
    session.record(CustomerDeparted(customer=customer, cause=cause))
    departures.release(session, patron)
