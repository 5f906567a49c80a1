"""Commands about disputes."""

from abc import abstractmethod
from datetime import UTC, datetime, timedelta
from typing import ClassVar

from pydantic import Field

from ...domain.corrections import dispute as disputes
from ...domain.corrections.dispute import MOST_COUPS, THE_DOCKET, Dispute, Docket, Outcome
from ...domain.corrections.independence import opened_by_compliance
from ...domain.events import Aggregate, Event
from ...domain.refusal import BadInput, Refusal
from ...domain.table.state import Table
from ..fields import Amount, CoupId, DisputeId, OptionalPatronId, Prose, TableName
from ..guests import kind_of
from ..queries.filters import read_instant, read_time
from ..replay.dossier import gather, history_of
from ..replies.disputes import DisputeReply, NewDisputeReply
from ..writing.unit_of_work import UnitOfWork
from .command import COMPLIANCE, SUPERVISOR, Command

#: How far ahead of the venue's clock a complainant's watch may be.
_CLOCK_ERROR = timedelta(minutes=15)


def _list_parties(work: UnitOfWork, dispute: Dispute) -> DisputeReply:
    """Put everyone whom the dispute concerns on the docket, and give the command's reply."""
    players = {coup: gather(work.context, coup).parties() for coup in dispute.coups}
    parties = {party for named in players.values() for party in named}
    parties.update([dispute.customer] if dispute.customer else [])
    listed = disputes.DisputeListed(dispute=dispute.name, parties=tuple(sorted(parties)))
    work.record(work.load(Docket, THE_DOCKET), listed)
    absences = [
        f"{dispute.customer} had no part in {coup}"
        for coup, named in players.items()
        if dispute.customer and dispute.customer not in named
    ]
    return _still_open(dispute, *absences)


def _still_open(dispute: Dispute, *warnings: str) -> DisputeReply:
    reply: DisputeReply = {"dispute": dispute.name, "status": "open"}
    if dispute.awaits_report:
        warnings += ("the regulator must be told of a claim of this size",)
    if warnings:
        reply["warnings"] = list(warnings)
    return reply


def _past_instant(work: UnitOfWork, typed: str) -> datetime:
    """A time with no date is the last time that the venue's clocks showed it."""
    calendar, clock = work.context.calendar, read_time(typed)
    now = calendar.local(work.context.now())
    latest = now + _CLOCK_ERROR
    if not isinstance(clock, datetime):
        day = latest.date() - timedelta(days=clock > latest.time())
        typed = f"{day} {clock}"
    instant = read_instant(typed, calendar)
    if instant > latest:
        raise BadInput("bad_time", f"{typed} has not come yet; it is {now:%Y-%m-%d %H:%M}")
    return instant.astimezone(UTC)


class OpenDispute(Command):
    """Open a dispute, for a customer or for the house. Coups and a customer can be tied later."""

    name = "dispute.open"
    roles = SUPERVISOR | COMPLIANCE
    reply = NewDisputeReply
    reads_store = True

    coup: CoupId | None = None
    note: Prose
    customer: OptionalPatronId = None
    table: TableName | None = None
    at: str | None = Field(
        default=None, max_length=40, description="About when: 23:40, or 2026-03-14 23:40."
    )
    claimed: Amount | None = Field(default=None, description="What the customer asks to be paid.")

    def decide(self, work: UnitOfWork) -> NewDisputeReply:
        if self.coup:
            gather(work.context, self.coup)
        if self.customer:
            work.find(kind_of(self.customer), self.customer)
        if self.table:
            work.find(Table, self.table)
        dispute = work.load(Dispute, work.next_id("dispute"))
        opened = disputes.DisputeOpened(
            coup=self.coup,
            customer=self.customer,
            note=work.keep("note", self.customer or dispute.name, self.note),
            table=self.table,
            at=_past_instant(work, self.at) if self.at else None,
            claimed=None if self.claimed is None else work.money.parse(self.claimed, least=0),
            reply_days=work.controls.dispute_reply_days,
            report_from=work.controls.report_disputes_from,
        )
        work.record(dispute, opened)
        return {**_list_parties(work, dispute), "coup": self.coup or ""}


class _OnDispute(Command):
    roles = SUPERVISOR | COMPLIANCE
    reply = DisputeReply

    dispute: DisputeId

    def undecided(self, work: UnitOfWork) -> Dispute:
        dispute = work.find(Dispute, self.dispute)
        disputes.require_undecided(dispute)
        return dispute


class _Tie(_OnDispute):
    reads_store = True

    coup: CoupId | None = None
    customer: OptionalPatronId = None

    def decide(self, work: UnitOfWork) -> DisputeReply:
        if not (self.coup or self.customer):
            raise BadInput("bad_request", "give a coup, a customer or both")
        dispute = self.undecided(work)
        if self.coup:
            work.record(dispute, self.coup_event(dispute, self.coup))
        if self.customer:
            person = work.find(kind_of(self.customer), self.customer)
            work.record(dispute, self.customer_event(dispute, person))
            changed = disputes.ComplainantChanged(dispute=self.dispute, customer=self.customer)
            work.record(work.load(Docket, THE_DOCKET), changed)
        return _list_parties(work, dispute)

    @abstractmethod
    def coup_event(self, dispute: Dispute, coup: str) -> Event: ...

    @abstractmethod
    def customer_event(self, dispute: Dispute, person: Aggregate) -> Event: ...


class TieDispute(_Tie):
    """Tie an open dispute to one more coup, to its complainant, or to both."""

    name = "dispute.tie"

    def coup_event(self, dispute: Dispute, coup: str) -> Event:
        if coup in dispute.coups:
            raise Refusal("already_tied", f"{dispute.name} is tied to {coup} already")
        if len(dispute.coups) >= MOST_COUPS:
            raise Refusal("too_many_coups", f"a dispute is tied to at most {MOST_COUPS} coups")
        return disputes.CoupTied(coup=coup)

    def customer_event(self, dispute: Dispute, person: Aggregate) -> Event:
        if dispute.customer:
            raise Refusal(
                "already_tied", f"{dispute.name} is for {dispute.customer}; untie them first"
            )
        return disputes.CustomerTied(customer=person.name)


class UntieDispute(_Tie):
    """Take a wrong coup or customer off an open dispute. Its file shows that this was done."""

    name = "dispute.untie"

    def coup_event(self, dispute: Dispute, coup: str) -> Event:
        if coup not in dispute.coups:
            raise Refusal("not_tied", f"{dispute.name} is not tied to {coup}")
        return disputes.CoupUntied(coup=coup)

    def customer_event(self, dispute: Dispute, person: Aggregate) -> Event:
        if dispute.customer != person.name:
            raise Refusal("not_tied", f"{dispute.name} is not tied to {person.name}")
        return disputes.CustomerUntied(customer=person.name)


class RecordClaim(_OnDispute):
    """Record what the customer asks to be paid, in place of any earlier amount."""

    name = "dispute.claim"

    amount: Amount

    def decide(self, work: UnitOfWork) -> DisputeReply:
        dispute, claimed = self.undecided(work), work.money.parse(self.amount, least=0)
        work.record(dispute, disputes.AmountClaimed(claimed=claimed))
        return _still_open(dispute)


class _WithNote(_OnDispute):
    note: Prose

    def keep_note(self, work: UnitOfWork) -> tuple[Dispute, str]:
        dispute = self.undecided(work)
        return dispute, work.keep("note", dispute.subject, self.note)


class AddNote(_WithNote):
    """Add a note to an open dispute."""

    name = "dispute.note"
    event: ClassVar[type[disputes.NoteAdded | disputes.RegulatorTold]] = disputes.NoteAdded

    def decide(self, work: UnitOfWork) -> DisputeReply:
        dispute, note = self.keep_note(work)
        work.record(dispute, self.event(note=note))
        return {"dispute": self.dispute, "status": "open"}


class ReferenceVideo(AddNote):
    """Note where the surveillance video is: camera, time, file."""

    name = "dispute.video"
    event = disputes.VideoReferenced


class RecordRegulatorTold(AddNote):
    """Record that the regulator was told. The note says who was told, when and how."""

    name = "dispute.regulator-told"
    event = disputes.RegulatorTold


class DecideDispute(_WithNote):
    """Close a dispute. Any money moves by a correction, not by this."""

    name = "dispute.decide"
    reads_store = True

    outcome: Outcome
    explanation: Prose | None = Field(
        default=None, description="What the customer's copy says. The note stays internal."
    )

    def decide(self, work: UnitOfWork) -> DisputeReply:
        dispute, note = self.keep_note(work)
        is_limited = work.controls.compliance_decides and not work.actor.roles & COMPLIANCE
        if is_limited and opened_by_compliance(history_of(work.context), self.dispute):
            raise Refusal(
                "compliance_decides",
                f"compliance opened {self.dispute}, so only compliance closes it",
            )
        if dispute.awaits_report:
            raise Refusal(
                "regulator_not_told",
                f"the regulator must be told of {self.dispute}; record that before closing it",
            )
        details = self.explanation and work.keep("note", dispute.subject, self.explanation)
        decided = disputes.DisputeDecided(outcome=self.outcome, note=note, details=details)
        work.record(dispute, decided)
        work.record(work.load(Docket, THE_DOCKET), disputes.DisputeStruck(dispute=self.dispute))
        return {"dispute": self.dispute, "status": self.outcome}
