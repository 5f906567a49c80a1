"""Buying in with cash or chips, and walking away with chips."""

from .. import ledger
from ..refusal import Refusal
from . import departures, moves, seating
from .chip_events import CashDropped, CashDropReversed, ChipsBrought
from .session import TableSession
from .state import Table


def drop_cash(session: TableSession, customer: str, amount: int) -> None:
    """Where no bets are tracked, nothing would ever change a stack, so none is kept."""
    table, stack = session.table, _stack(session.table, customer)
    holder = stack if table.rules.bets_are_tracked else ledger.CHIPS
    move = session.move(amount, ledger.drop(table.name), holder)
    session.record(CashDropped(**move, customer=customer))


def bring_chips(session: TableSession, customer: str, amount: int) -> None:
    move = session.move(amount, ledger.CHIPS, _stack(session.table, customer))
    session.record(ChipsBrought(**move, customer=customer))


def _stack(table: Table, customer: str) -> str:
    moves.require_not_closed(table)
    return ledger.stack(table.name, table.patron(customer).customer)


def take_chips(session: TableSession, customer: str, amount: int | None) -> None:
    """With no amount, the whole stack."""
    departures.hand_over_chips(session, customer, seating.part_of_stack(session, customer, amount))


def holder_of_chips(table: Table, customer: str) -> str:
    """The ledger account that holds the chips which somebody bought here."""
    patron = table.patrons.get(customer)
    has_stack = patron and not patron.leaving and table.rules.bets_are_tracked
    return ledger.stack(table.name, customer) if has_stack else ledger.CHIPS


def reverse_cash_drop(session: TableSession, customer: str, amount: int, transfer: str) -> None:
    table, money = session.table, session.money
    holder = holder_of_chips(table, customer)
    if holder != ledger.CHIPS and (stack := table.patrons[customer].stack) < amount:
        raise Refusal(
            "insufficient_stack",
            f"{customer}'s stack is {money.show(stack)}, less than the {money.show(amount)} to "
            "take back; key the right buy-in first, or wait until they have left",
        )
    move = session.move(amount, holder, ledger.drop(table.name))
    session.record(CashDropReversed(**move, customer=customer, reference=transfer))
