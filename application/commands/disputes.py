"""Commands about disputes."""

from typing import ClassVar

from ...domain.accounts.account import Account
from ...domain.corrections import dispute as disputes
from ...domain.corrections.dispute import THE_DOCKET, Dispute, Docket, Outcome
from ...domain.corrections.independence import opened_by_compliance
from ...domain.refusal import Refusal
from ..fields import CoupId, CustomerId, DisputeId, Prose
from ..replay.dossier import gather, history_of
from ..replies.disputes import DisputeReply, NewDisputeReply
from ..writing.unit_of_work import UnitOfWork
from .command import COMPLIANCE, SUPERVISOR, Command


class OpenDispute(Command):
    """Open a case about a coup, for a customer or on the house's own account."""

    name = "dispute.open"
    roles = SUPERVISOR | COMPLIANCE
    reply = NewDisputeReply
    reads_store = True

    coup: CoupId
    note: Prose
    customer: CustomerId | None = None

    def decide(self, work: UnitOfWork) -> NewDisputeReply:
        parties = gather(work.context, self.coup).parties()
        if self.customer:
            parties = sorted({*parties, work.find(Account, self.customer).name})
        dispute = work.load(Dispute, work.next_id("dispute"))
        note = work.keep("note", self.customer or dispute.name, self.note)
        work.record(
            dispute, disputes.DisputeOpened(coup=self.coup, customer=self.customer, note=note)
        )
        listed = disputes.DisputeListed(dispute=dispute.name, parties=tuple(parties))
        work.record(work.load(Docket, THE_DOCKET), listed)
        return {"dispute": dispute.name, "coup": self.coup, "status": "open"}


class _OnDispute(Command):
    roles = SUPERVISOR | COMPLIANCE
    reply = DisputeReply

    dispute: DisputeId
    note: Prose

    def keep_note(self, work: UnitOfWork) -> tuple[Dispute, str]:
        dispute = work.find(Dispute, self.dispute)
        disputes.require_undecided(dispute)
        return dispute, work.keep("note", dispute.subject, self.note)


class AddNote(_OnDispute):
    """Add a note to an open dispute."""

    name = "dispute.note"
    event: ClassVar[type[disputes.NoteAdded]] = disputes.NoteAdded

    def decide(self, work: UnitOfWork) -> DisputeReply:
        dispute, note = self.keep_note(work)
        work.record(dispute, self.event(note=note))
        return {"dispute": self.dispute, "status": "open"}


class ReferenceVideo(AddNote):
    """Note where the surveillance video is: camera, time, file."""

    name = "dispute.video"
    event = disputes.VideoReferenced


class DecideDispute(_OnDispute):
    """Close a dispute. Any money moves by a correction, not by this."""

    name = "dispute.decide"
    reads_store = True

    outcome: Outcome

    def decide(self, work: UnitOfWork) -> DisputeReply:
        dispute, note = self.keep_note(work)
        is_limited = work.controls.compliance_decides and not work.actor.roles & COMPLIANCE
        if is_limited and opened_by_compliance(history_of(work.context), self.dispute):
            raise Refusal(
                "compliance_decides",
                f"compliance opened {self.dispute}, so only compliance closes it",
            )
        work.record(dispute, disputes.DisputeDecided(outcome=self.outcome, note=note))
        work.record(work.load(Docket, THE_DOCKET), disputes.DisputeStruck(dispute=self.dispute))
        return {"dispute": self.dispute, "status": self.outcome}
