"""Reversing a cash buy-in that was keyed in error."""

from ...domain.corrections.events import Change, changes_of
from ...domain.refusal import Refusal
from ...domain.table import chips
from ...domain.table.chip_events import CashDropped
from ...domain.table.floor_events import CashedOut, CustomerLeft
from ...domain.table.session import objection
from ...domain.table.state import Table
from ..writing.unit_of_work import LiveTableSession, UnitOfWork


def preview(work: UnitOfWork, table: Table, buy_in: CashDropped) -> tuple[Change, ...]:
    """What the reversal would move. One that could only be refused is refused now."""
    who, amount, transfer = buy_in.customer, buy_in.amount, buy_in.transfer
    refusal = objection(
        table, work.money, lambda trial: chips.reverse_cash_drop(trial, who, amount, transfer)
    )
    if refusal:
        raise refusal
    holder = chips.holder_of_chips(table, who)
    if holder != buy_in.credit and _went_to_account(work, table, buy_in):
        raise Refusal(
            "not_at_table",
            f"{who}'s stack has since gone to their account; seat them, buy in for "
            f"{work.money.show(amount)} from it, and ask again",
        )
    return changes_of([buy_in.model_copy(update={"debit": holder, "credit": buy_in.debit})])


def _went_to_account(work: UnitOfWork, table: Table, buy_in: CashDropped) -> bool:
    version = int(buy_in.transfer.partition(".")[2])
    for recorded in work.context.aggregates.history(table.stream, version):
        event = recorded.event
        if isinstance(event, CashedOut | CustomerLeft) and event.customer == buy_in.customer:
            return isinstance(event, CashedOut)
    return False


def carry_out(
    work: UnitOfWork, table: Table, buy_in: CashDropped, shown: tuple[Change, ...]
) -> None:
    if preview(work, table, buy_in) != shown:
        raise Refusal(
            "preview_outdated",
            f"{buy_in.customer} has left {table.name}, or come back; reject this and ask again",
        )
    session = LiveTableSession(work, table)
    chips.reverse_cash_drop(session, buy_in.customer, buy_in.amount, buy_in.transfer)
