"""Commands about credit lines and markers. A write-off is ``correction.write-off``."""

from abc import abstractmethod

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.markers import at_table, credit, postings
from ...domain.markers.marker import Marker, MarkerTender
from ...domain.markers.postings import OffTable
from ...domain.refusal import Refusal
from ...domain.table.state import Table
from ..exclusion.identities import require_may_play
from ..fields import Amount, CustomerId, MarkerId, Prose, Reference, TableName
from ..queries.markers import credit_view
from ..replies.cases import DifferenceView
from ..replies.markers import CreditRequestReply, CreditView, MarkerReply
from ..writing.unit_of_work import LiveTableSession, UnitOfWork
from . import reversals
from .approval import OVERSEERS, NeedsApproval
from .command import CASHIER, SUPERVISOR, Command
from .live_credit import LiveCreditSession


def _posting(work: UnitOfWork) -> postings.CagePosting | postings.TablePosting:
    """The transfer that this command has recorded."""
    kinds = postings.CagePosting, postings.TablePosting
    return next(event for _, _, event in work.events if isinstance(event, kinds))


def _marker_reply(work: UnitOfWork, account: Account, rest: str | None = None) -> MarkerReply:
    posting = _posting(work)
    view = credit_view(work.money, account)
    return {**view, "marker": posting.marker, "transfer": posting.transfer, "replaced_by": rest}


class IssueMarker(Command):
    """Issue the next marker at the cage, within the customer's credit line."""

    name = "marker.issue"
    roles = CASHIER
    reply = MarkerReply

    customer: CustomerId
    amount: Amount
    proceeds: OffTable = Field(default="chips", description="What the customer gets for it.")

    def decide(self, work: UnitOfWork) -> MarkerReply:
        session = LiveCreditSession(work, self.customer)
        require_may_play(work, session.account)
        credit.issue_at_cage(session, work.money.parse(self.amount), self.proceeds)
        return _marker_reply(work, session.account)


class IssueTableMarker(Command):
    """Issue the next marker for chips at a table, within the customer's credit line."""

    name = "marker.issue-at-table"
    roles = SUPERVISOR
    reply = MarkerReply

    table: TableName
    customer: CustomerId
    amount: Amount

    def decide(self, work: UnitOfWork) -> MarkerReply:
        amount, session = work.money.parse(self.amount), LiveCreditSession(work, self.customer)
        require_may_play(work, session.account)
        credit.require_credit(session, amount)
        number = session.next_number()
        at_table.issue(work.table_session(self.table), self.customer, number, amount)
        credit.issued_at_table(session, self.table, _posting(work), number)
        return _marker_reply(work, session.account)


class RepayMarker(Command):
    """Take a payment on a marker. A part payment makes a new marker for the rest."""

    name = "marker.repay"
    roles = CASHIER
    reply = MarkerReply

    customer: CustomerId
    marker: MarkerId
    tender: MarkerTender = Field(description="What it is paid with.")
    amount: Amount | None = Field(default=None, description="Without it, all that is owed.")
    reference: Reference | None = None

    def decide(self, work: UnitOfWork) -> MarkerReply:
        session = LiveCreditSession(work, self.customer)
        amount = None if self.amount is None else work.money.parse(self.amount)
        credit.repay(session, self.marker, amount, self.tender, self.reference)
        paid = session.load(self.marker).payment
        return _marker_reply(work, session.account, paid.replaced_by if paid else None)


class _CreditRequest(NeedsApproval):
    """Always waits for a second person, whatever the venue's controls."""

    roles = OVERSEERS | CASHIER
    reply = CreditRequestReply

    customer: CustomerId
    reason: Prose

    @property
    def subject(self) -> str:
        return self.customer

    def why_wait(self, work: UnitOfWork) -> str:
        return self.reason

    def reply_while_waiting(self, work: UnitOfWork) -> CreditView:
        return credit_view(work.money, work.find(Account, self.customer))

    @abstractmethod
    def perform(self, work: UnitOfWork, session: LiveCreditSession) -> None: ...

    def carry_out(self, work: UnitOfWork) -> CreditView:
        self.perform(work, session := LiveCreditSession(work, self.customer))
        return credit_view(work.money, session.account)


class SetCreditLine(_CreditRequest):
    """Ask to set the most that a customer may owe on markers. A line of 0 ends their credit."""

    name = "marker.set-line"
    title = "Set a credit line"

    amount: Amount

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        lines = (
            work.find(Account, self.customer).credit_line,
            work.money.parse(self.amount, least=0),
        )
        before, after = (work.money.show(line) if line else "none" for line in lines)
        return [{"what": f"Credit line of {self.customer}", "before": before, "after": after}]

    def perform(self, work: UnitOfWork, session: LiveCreditSession) -> None:
        amount = work.money.parse(self.amount, least=0)
        work.record(session.account, credit.set_line(session.account, amount, work.money))


def _becomes_void(work: UnitOfWork, marker: Marker) -> DifferenceView:
    owed = f"{work.money.show(marker.terms.amount)} owed"
    return {"what": f"Marker {marker.name}", "before": owed, "after": "void"}


class ReverseMarker(_CreditRequest):
    """Ask to void a marker that was keyed in error, and to take its money back."""

    name = "marker.reverse"
    title = "Void a marker"

    marker: MarkerId
    take_from: OffTable | None = Field(
        default=None, description="Where its money is now. Without it, where the marker put it."
    )

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        return [_becomes_void(work, LiveCreditSession(work, self.customer).find(self.marker))]

    def perform(self, work: UnitOfWork, session: LiveCreditSession) -> None:
        marker = credit.reversible(session, self.marker)
        place = self.take_from or marker.terms.proceeds
        if place in ("account", "chips"):
            credit.reverse_at_cage(session, self.marker, place)
            return
        table = work.find(Table, marker.terms.table or "")
        patron = table.patrons.get(self.customer)
        if patron is None or patron.stack < marker.owed:
            raise Refusal(
                "insufficient_stack",
                f"{self.customer} no longer has {work.money.show(marker.owed)} at {table.name}; "
                "say whether to take it from their account or from the chips that they took away",
            )
        at_table.reverse(LiveTableSession(work, table), self.customer, self.marker, marker.owed)
        credit.void(session, marker, _posting(work).transfer)


class ReverseMarkerPayment(_CreditRequest):
    """Ask to undo a marker's payment that was keyed in error, so that it is owed again."""

    name = "marker.reverse-payment"
    title = "Reverse a marker's payment"
    reads_store = True

    marker: MarkerId

    def differences(self, work: UnitOfWork) -> list[DifferenceView]:
        session, show = LiveCreditSession(work, self.customer), work.money.show
        if (paid := session.find(self.marker).payment) is None:
            return []
        reopened: DifferenceView = {
            "what": f"Marker {self.marker}",
            "before": f"{show(paid.amount)} paid ({paid.tender}, transfer {paid.transfer})",
            "after": f"{show(paid.owed)} owed",
        }
        rest = [_becomes_void(work, session.find(paid.replaced_by))] if paid.replaced_by else []
        return [reopened, *rest]

    def perform(self, work: UnitOfWork, session: LiveCreditSession) -> None:
        paid = session.find(self.marker).payment
        credit.reverse_payment(session, self.marker)
        if paid and (payment := reversals.posting_of(work, paid.transfer)):
            work.free_slip(payment)
