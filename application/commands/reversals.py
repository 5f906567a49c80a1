"""Finding a transfer that was keyed in error, and undoing one that moved a table's bank."""

from ...domain import ledger
from ...domain.corrections.events import Change, changes_of
from ...domain.corrections.reversals import is_reversible, place_of
from ...domain.events import Posting
from ...domain.refusal import Refusal
from ...domain.table import house_bank
from ...domain.table.chip_events import CashDropped
from ...domain.table.floor_events import BankFilled
from ...domain.table.session import TableSession, objection
from ...domain.table.state import Table
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from . import cash_reversals


def posting_of(work: UnitOfWork, transfer: str) -> Posting | None:
    kind, name, version = place_of(transfer)
    found = work.context.aggregates.history(work.find(kind, name).stream, version - 1, version)
    return next((one.event for one in found if isinstance(one.event, Posting)), None)


def find(work: UnitOfWork, transfer: str) -> Posting:
    kind, posting = place_of(transfer)[0], posting_of(work, transfer)
    if posting and (marker := vars(posting).get("marker")):
        raise Refusal(
            "marker_transfer",
            f"{transfer} belongs to marker {marker}; use marker.reverse or marker.reverse-payment",
        )
    if not is_reversible(posting):
        at_cage = "deposit or withdrawal, or a sale or redemption of chips"
        what = "fill or credit, or a cash buy-in" if kind is Table else at_cage
        raise Refusal("unknown_transfer", f"{transfer} is not a {what}")
    return posting


def preview_at_table(work: UnitOfWork, table: str, posting: Posting) -> tuple[Change, ...]:
    """What the reversal would move. One that could only be refused is refused now."""
    state = work.find(Table, table)
    if isinstance(posting, CashDropped):
        return cash_reversals.preview(work, state, posting)
    if refusal := objection(state, work.money, lambda trial: _reverse(trial, posting)):
        raise refusal
    return tuple(Change(party=one.party, amount=-one.amount) for one in changes_of([posting]))


def carry_out_at_table(
    work: UnitOfWork, table: str, posting: Posting, shown: tuple[Change, ...]
) -> None:
    state = work.find(Table, table)
    if isinstance(posting, CashDropped):
        cash_reversals.carry_out(work, state, posting, shown)
    else:
        _reverse(LiveTableSession(work, state), posting)


def require_repeatable(work: UnitOfWork, table: str, posting: Posting) -> None:
    if isinstance(posting, CashDropped):
        raise Refusal("cannot_undo", f"if {posting.transfer} was right, key that buy-in again")
    state = work.find(Table, table)
    if refusal := objection(state, work.money, lambda trial: _repeat(trial, posting)):
        raise refusal


def repeat_at_table(work: UnitOfWork, table: str, posting: Posting) -> None:
    """Undo the reversal of a fill or credit, by posting it again under the same slip."""
    _repeat(LiveTableSession(work, work.find(Table, table)), posting)


def _repeat(session: TableSession, posting: Posting) -> None:
    _require_same_bank(session, posting)
    again = house_bank.fill if isinstance(posting, BankFilled) else house_bank.credit
    again(session, posting.amount, vars(posting)["reference"])


def _reverse(session: TableSession, posting: Posting) -> None:
    _require_same_bank(session, posting)
    undo = house_bank.reverse_fill if isinstance(posting, BankFilled) else house_bank.reverse_credit
    undo(session, posting.amount, posting.transfer)


def _require_same_bank(session: TableSession, posting: Posting) -> None:
    table = session.table
    bank = ledger.bank(table.name, table.tenure.number) if table.tenure else None
    if bank not in (posting.debit, posting.credit):
        raise Refusal(
            "bank_closed",
            f"{table.name} has closed since {posting.transfer}, and its closer cancelled the error "
            "in the vault, so no money is left to move; record that day's `table count`, whose "
            "over or short shows the error, and reject any request about it",
        )
