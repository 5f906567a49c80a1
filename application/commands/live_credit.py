"""Runs the rules of credit inside a command, and does a write-off's part in them."""

from ...domain import ledger
from ...domain.accounts.account import Account
from ...domain.corrections.events import CorrectionRequested, WriteOffPosted
from ...domain.events import Aggregate, Event
from ...domain.markers import credit
from ...domain.markers.marker import Marker
from ..writing.unit_of_work import UnitOfWork


class LiveCreditSession(credit.CreditSession):
    def __init__(self, work: UnitOfWork, customer: str) -> None:
        super().__init__(work.find(Account, customer), work.money, work.day)
        self._work = work

    def load(self, number: str) -> Marker:
        return self._work.load(Marker, number)

    def next_number(self) -> str:
        return self._work.next_id("marker")

    def record(self, aggregate: Aggregate, event: Event) -> None:
        self._work.record(aggregate, event)


def amount_to_write_off(work: UnitOfWork, customer: str, number: str, amount: str | None) -> int:
    """With no amount, all that is owed on the marker."""
    session = LiveCreditSession(work, customer)
    asked = session.outstanding(number).owed if amount is None else work.money.parse(amount)
    credit.require_may_write_off(session, number, asked)
    return asked


def require_may_undo(work: UnitOfWork, customer: str, write_off: CorrectionRequested) -> None:
    if write_off.marker:
        given_up = write_off.changes[0].amount
        credit.require_may_write_off(LiveCreditSession(work, customer), write_off.marker, -given_up)


def follow_write_off(work: UnitOfWork, customer: str, number: str) -> None:
    """Tell a marker of the write-off, or of the undo of one, that this command has posted."""
    [posting] = [event for _, _, event in work.events if isinstance(event, WriteOffPosted)]
    amount = posting.amount if posting.debit == ledger.WRITE_OFFS else -posting.amount
    credit.written_off(LiveCreditSession(work, customer), number, amount, posting.transfer)
