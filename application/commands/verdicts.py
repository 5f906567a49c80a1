"""The commands by which a second person approves or rejects a request."""

from typing import Any

from pydantic import Field

from ...domain.accounts import account as accounts
from ...domain.accounts.account import Account
from ...domain.corrections import events, independence
from ...domain.corrections.dispute import Dispute
from ...domain.corrections.events import Change, CorrectionRequested, Corrections
from ...domain.corrections.reversals import place_of
from ...domain.events import Posting
from ...domain.refusal import Refusal
from ...domain.table.state import Table
from ..fields import (
    Amount,
    CorrectionId,
    Prose,
)
from ..replay.dossier import history_of
from ..replies.cases import CorrectionPreview, CorrectionReply
from ..writing.unit_of_work import UnitOfWork
from . import approval, correcting, live_credit, previews, reversals, undoing
from .approval import OVERSEERS
from .command import CASHIER, Answer, Command


class _Verdict(Command):
    roles = OVERSEERS
    reads_store = True

    correction: CorrectionId

    def pending(self, work: UnitOfWork) -> tuple[Corrections, CorrectionRequested]:
        file = work.load(Corrections, self.correction.partition(".")[0])
        if file.pending is None or file.pending.correction != self.correction:
            raise Refusal("not_pending", f"no correction {self.correction} is waiting for approval")
        return file, file.pending


def _require_independent(work: UnitOfWork, request: CorrectionRequested) -> None:
    if not work.controls.independent_approvers:
        return
    if coup := independence.coup_worked_by(history_of(work.context), request, work.actor.name):
        raise Refusal(
            "own_coup", f"{work.actor.name} dealt or supervised {coup}; somebody else must approve"
        )


def _require_live_dispute(work: UnitOfWork, request: CorrectionRequested) -> None:
    outcome = work.find(Dispute, request.dispute).outcome if request.dispute else None
    if outcome in ("rejected", "withdrawn"):
        raise Refusal(
            "dispute_decided",
            f"dispute {request.dispute} was {outcome}; reject {request.correction}, "
            "and if it is still right, ask again without that dispute",
        )


class Approve(_Verdict):
    """As a second person, approve a correction or a command that waits. This carries it out."""

    name = "correction.approve"
    reply = CorrectionPreview

    debt: Amount | None = Field(
        default=None,
        description="The total that would become debt, as you were shown it. "
        "Without it, the debts must be those of the request's own preview.",
    )

    def decide(self, work: UnitOfWork) -> Answer:
        file, request = self.pending(work)
        _require_live_dispute(work, request)
        answer = previews.answer(work, request, "approved")
        debts = correcting.debts_from(work, request.changes)
        if request.action == "command":
            approval.approve(work, file, request)
        elif request.undoes:
            undo = undoing.work_out(work, request.undoes)
            approval.record_approval(work, file, request, work.controls, undo.debts_cancelled)
            _require_independent(work, request)
            undoing.carry_out(work, self.correction, undo)
        else:
            self._correct(work, file, request)
        # Last, since agreeing to the debt would not get past any other refusal.
        self._require_as_shown(work, request, debts)
        return answer

    def _require_as_shown(
        self, work: UnitOfWork, request: CorrectionRequested, debts: tuple[Change, ...]
    ) -> None:
        money, total = work.money, sum(debt.amount for debt in debts)
        if self.debt is None:
            is_as_shown = request.debts in (None, debts)
        else:
            is_as_shown = money.parse(self.debt, least=0) == total
        if not is_as_shown:
            owed = ", ".join(f"{debt.party} {money.show(debt.amount)}" for debt in debts)
            raise Refusal(
                "preview_outdated",
                f"the debt that {self.correction} would make is not what was shown: it is now "
                f"{owed or 'none'}; look at it again, or approve with a debt of "
                f"{money.plain(total)}",
            )

    def _correct(self, work: UnitOfWork, file: Corrections, request: CorrectionRequested) -> None:
        approval.record_approval(work, file, request, work.controls)
        _require_independent(work, request)
        remedies = self._remedies(work, file, request)
        if remedies and correcting.net_changes(remedies) != request.changes:
            raise Refusal("preview_outdated", "the figures have changed; reject this and ask again")
        if remedies:
            correcting.carry_out(work, self.correction, remedies)
        elif request.reverses:
            self._reverse(work, file, request, reversals.find(work, request.reverses))
        else:
            self._post(work, file, request)

    def _reverse(
        self, work: UnitOfWork, file: Corrections, request: CorrectionRequested, posting: Posting
    ) -> None:
        if place_of(posting.transfer)[0] is Table:
            reversals.carry_out_at_table(work, file.name, posting, request.changes)
        else:
            self._post(work, file, request)
        work.free_slip(posting)

    def _remedies(
        self, work: UnitOfWork, file: Corrections, request: CorrectionRequested
    ) -> list[correcting.Remedy]:
        if request.action == "void":
            return [correcting.void(work, file.name)]
        if request.action == "resettle":
            return [correcting.resettle(work, file.name, request.cards)]
        return correcting.unwind(work, file.name) if request.action == "unwind" else []

    def _post(self, work: UnitOfWork, file: Corrections, request: CorrectionRequested) -> None:
        change, other = request.changes
        event: type[events.CorrectingPosting] = events.AdjustmentPosted
        details: dict[str, Any] = {"customer": file.name}
        if request.action == "reverse":
            event, details["reference"] = events.ReversalPosted, request.reverses
        elif request.action == "write_off":
            event = events.WriteOffPosted
            if not request.marker:
                accounts.require_debt(work.find(Account, file.name), change.amount, work.money)
        correcting.post(work, file, event, self.correction, change, other.party, **details)
        if request.marker:
            live_credit.follow_write_off(work, file.name, request.marker)


class Reject(_Verdict):
    """Turn a correction down, or withdraw one's own."""

    name = "correction.reject"
    reply = CorrectionReply
    roles = OVERSEERS | CASHIER

    reason: Prose

    def decide(self, work: UnitOfWork) -> Answer:
        file, request = self.pending(work)
        if not work.actor.roles & OVERSEERS and request.requested_by != work.actor.name:
            raise Refusal("not_your_request", "a cashier may withdraw only their own request")
        dispute = work.find(Dispute, request.dispute) if request.dispute else None
        owner = dispute.subject_of_reason(file.name) if dispute else None
        reason = work.keep("reason", owner or file.name, self.reason)
        work.record(file, events.CorrectionRejected(correction=self.correction, reason=reason))
        approval.after_decision(work, request)
        return {"correction": self.correction, "status": "rejected"}
