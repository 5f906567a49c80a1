"""A table's part in a marker: the chips. The rules of credit are in credit.py."""

from .. import ledger
from ..table import moves
from ..table.session import TableSession
from .postings import MarkerIssuedAtTable, MarkerReversedAtTable


def issue(session: TableSession, customer: str, marker: str, amount: int) -> None:
    """A table that tracks no bets has no stacks, so there the customer need not be seated."""
    table = session.table
    moves.require_not_closed(table)
    chips = ledger.CHIPS
    if table.rules.bets_are_tracked:
        table.patron(customer)
        chips = ledger.stack(table.name, customer)
    move = session.move(amount, ledger.marker(customer), chips)
    session.record(MarkerIssuedAtTable(**move, customer=customer, marker=marker))


def reverse(session: TableSession, customer: str, marker: str, amount: int) -> None:
    table = session.table
    moves.require_stack(session, table.patron(customer), amount)
    move = session.move(amount, ledger.stack(table.name, customer), ledger.marker(customer))
    session.record(MarkerReversedAtTable(**move, customer=customer, marker=marker))
