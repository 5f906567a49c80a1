"""Commands that ask for a correction. A second person decides each, in verdicts.py."""

from abc import abstractmethod
from typing import Any, ClassVar

from pydantic import Field

from ...domain import ledger
from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.corrections import events
from ...domain.corrections.dispute import THE_DOCKET, Dispute, Docket, require_undecided
from ...domain.corrections.events import Change, CorrectionRequested, Corrections, Kind
from ...domain.corrections.reversals import place_of
from ...domain.money import MAX_AMOUNT
from ...domain.refusal import BadInput, Refusal
from ...domain.table.state import Table
from ..fields import (
    Amount,
    CorrectionId,
    CoupId,
    CustomerId,
    DisputeId,
    KeyedTransferId,
    MarkerId,
    Prose,
    ShoeId,
)
from ..replies.cases import CorrectionPreview
from ..writing.unit_of_work import UnitOfWork
from . import correcting, live_credit, previews, reversals, undoing
from .approval import OVERSEERS
from .command import CASHIER, Answer, Command


class CorrectionRequest(Command):
    """Moves nothing. Its answer is the preview by customer."""

    roles = OVERSEERS
    reply: ClassVar[type] = CorrectionPreview
    reads_store = True
    action: ClassVar[Kind]

    reason: Prose
    dispute: DisputeId | None = None

    @property
    @abstractmethod
    def subject(self) -> str: ...

    @abstractmethod
    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        """The request's ``changes``, and whatever else its approval will need."""

    def decide(self, work: UnitOfWork) -> Answer:
        file = work.load(Corrections, self.subject)
        events.require_none_pending(file)
        owner = self._complainant(work, self.dispute) if self.dispute else None
        details = self.work_out(work)
        request = CorrectionRequested(
            correction=file.next_id,
            action=self.action,
            requested_by=work.actor.name,
            reason=work.keep("reason", owner or file.name, self.reason),
            dispute=self.dispute,
            debts=correcting.debts_from(work, details["changes"]),
            **details,
        )
        work.record(file, request)
        return previews.answer(work, request, "pending")

    def _complainant(self, work: UnitOfWork, name: str) -> str | None:
        dispute = work.find(Dispute, name)
        require_undecided(dispute)
        dispute.require_covers(self.subject, work.load(Docket, THE_DOCKET).open[name])
        return dispute.subject_of_reason(self.subject)


class AboutCoup(CorrectionRequest):
    coup: CoupId

    @property
    def subject(self) -> str:
        return self.coup


class RequestVoid(AboutCoup):
    """Ask to void a settled coup, so that nobody gains or loses by it."""

    name = "correction.void"
    action = "void"

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        return {"changes": correcting.void(work, self.coup).changes}


class RequestUnwinding(CorrectionRequest):
    """Ask to void every coup of a retired shoe."""

    name = "correction.unwind"
    action = "unwind"

    shoe: ShoeId

    @property
    def subject(self) -> str:
        return self.shoe

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        return {"changes": correcting.net_changes(correcting.unwind(work, self.shoe))}


class RequestReversal(CorrectionRequest):
    """Ask to undo a miskeyed cage transfer, opening balance, cash buy-in, fill or credit."""

    name = "correction.reverse"
    action = "reverse"
    roles = OVERSEERS | CASHIER

    transfer: KeyedTransferId

    @property
    def subject(self) -> str:
        return place_of(self.transfer)[1]

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        posting = reversals.find(work, self.transfer)
        if self.transfer in work.load(Corrections, self.subject).reversed:
            raise Refusal("already_reversed", f"{self.transfer} has been reversed already")
        if place_of(self.transfer)[0] is Table:
            changes = reversals.preview_at_table(work, self.subject, posting)
            return {"changes": changes, "reverses": self.transfer}
        # A transfer that touches neither their account nor their debt exchanged chips.
        parties = (ledger.party_of(posting.debit), ledger.party_of(posting.credit))
        own = self.subject if self.subject in parties else ledger.CHIPS
        came_in = parties[1] == own
        other, gain = (
            (posting.debit, -posting.amount) if came_in else (posting.credit, posting.amount)
        )
        return {"changes": _between(own, other, gain), "reverses": self.transfer}


def _between(party: str, other: str, gain: int) -> tuple[Change, Change]:
    return Change(party=party, amount=gain), Change(party=other, amount=-gain)


class _AboutAccount(CorrectionRequest):
    customer: CustomerId

    @property
    def subject(self) -> str:
        return self.customer


class RequestAdjustment(_AboutAccount):
    """Ask to give an amount to an account, or with a minus to take it."""

    name = "correction.adjust"
    action = "adjust"

    amount: Amount

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        amount = work.money.parse(self.amount, least=-MAX_AMOUNT)
        if not amount:
            raise BadInput("bad_amount", "an adjustment of nothing changes nothing")
        customer = work.find(Account, self.customer).name
        return {"changes": _between(customer, ledger.ADJUSTMENTS, amount)}


class RequestWriteOff(_AboutAccount):
    """Ask to give up a customer's debt or one of their markers, or part of it."""

    name = "correction.write-off"
    action = "write_off"

    amount: Amount | None = Field(default=None, description="Without it, the whole debt.")
    marker: MarkerId | None = Field(default=None, description="Write off this marker instead.")

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        if self.marker:
            amount = live_credit.amount_to_write_off(work, self.customer, self.marker, self.amount)
            changes = _between(ledger.marker(self.customer), ledger.WRITE_OFFS, amount)
            return {"changes": changes, "marker": self.marker}
        account = work.find(Account, self.customer)
        amount = account.debt if self.amount is None else work.money.parse(self.amount)
        accounts.require_debt(account, amount, work.money)
        return {"changes": _between(ledger.debt(self.customer), ledger.WRITE_OFFS, amount)}


class RequestUndo(CorrectionRequest):
    """Ask to undo an approved correction or forfeiture, so that things stand as they did before."""

    name = "correction.undo"
    action = "undo"

    correction: CorrectionId

    @property
    def subject(self) -> str:
        return self.correction.partition(".")[0]

    def work_out(self, work: UnitOfWork) -> dict[str, Any]:
        undo = undoing.work_out(work, self.correction)
        return {
            "changes": undo.changes,
            "undoes": self.correction,
            "marker": undo.target.marker,
            "restores": undo.target.reverses,
            "refunds": tuple(posting.transfer for posting in undo.forfeited),
            "debts_cancelled": undo.debts_cancelled,
        }
