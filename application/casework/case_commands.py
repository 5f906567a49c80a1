"""Opening a case, and working on it."""

from abc import abstractmethod
from typing import Annotated, Self

from pydantic import Field, model_validator

from ...domain import ledger
from ...domain.accounts.account import Account
from ...domain.casework import cases, reviews
from ...domain.casework.cases import Case, ItemsAdded
from ...domain.casework.reviews import Review
from ...domain.events import Event
from ...domain.guests.guest import Guest
from ...domain.refusal import Refusal
from ...domain.venue.staff import Staff
from ...projections.casework import queries
from ..fields import CoupId, PatronId, Prose, StaffId, Upper
from ..queries.filters import Day
from ..replies.casework import CaseReply
from ..request import Request
from . import queue
from .command import CaseworkCommand
from .guard import ROLE
from .review_commands import AlertId
from .unit_of_work import CaseworkUnit

#: Of each kind of item, in one command.
MAX_ITEMS = 1000

CaseId = Annotated[
    str, Field(pattern="^K[1-9][0-9]{0,8}$", description="A case's id, such as K3."), Upper
]
_TransferId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,80}$")]


def case_reply(case: Case) -> CaseReply:
    due = case.due.isoformat()
    return {"case": case.name, "status": case.status, "owner": case.owner, "due": due}


def _hold_erasure(work: CaseworkUnit, case: Case) -> None:
    work.concerns(case.name, case.people_ever, is_open=case.status != "closed")


def _require_officer(work: CaseworkUnit, name: str) -> str:
    staff = work.context.aggregates.load(Staff, name)
    if staff.removed or ROLE not in staff.roles:
        raise Refusal("not_an_officer", f"{name} is not a compliance officer")
    return name


class _Items(Request):
    alerts: tuple[AlertId, ...] = Field(
        default=(), max_length=MAX_ITEMS, description="Alerts, such as 20260314-little_play-C1."
    )
    people: tuple[PatronId, ...] = Field(
        default=(), max_length=MAX_ITEMS, description="Customers or guests, such as C12 or G7."
    )
    coups: tuple[CoupId, ...] = Field(
        default=(), max_length=MAX_ITEMS, description="Coups, such as T3-12-45."
    )
    transfers: tuple[_TransferId, ...] = Field(
        default=(), max_length=MAX_ITEMS, description="Transfers, such as cage.C12.7."
    )

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.alerts or self.people or self.coups or self.transfers):
            raise ValueError("name an alert, a person, a coup or a transfer")
        return self

    def found(self, work: CaseworkUnit) -> ItemsAdded:
        """An alert brings its people, and a guest the customer whom they are identified as."""
        context = work.context
        alerts = queue.with_earlier(work, self.alerts) if self.alerts else []
        people = []
        for name in dict.fromkeys((*self.people, *(p for one in alerts for p in one.people))):
            kind: type[Guest | Account] = Guest if ledger.is_guest(name) else Account
            person = context.aggregates.load(kind, name)
            if not person.exists:
                raise Refusal("unknown_person", f"there is no customer or guest {name}")
            people.append(name)
            if isinstance(person, Guest) and person.customer:
                people.append(person.customer)
        context.follower.catch_up()
        coups = queries.days_of_coups(context.database, self.coups)
        transfers = queries.days_of_transfers(context.database, self.transfers)
        for what, named, days in (
            ("coup", self.coups, coups),
            ("transfer", self.transfers, transfers),
        ):
            if unknown := [name for name in named if name not in days]:
                raise Refusal(f"unknown_{what}", f"there is no {what} {unknown[0]}")
        return ItemsAdded(
            alerts=tuple(alerts), people=tuple(people), coups=coups, transfers=transfers
        )


def _gather(work: CaseworkUnit, case: Case, items: ItemsAdded) -> ItemsAdded:
    """The case's event, for the caller to record. The alerts' own are recorded here."""
    added = cases.add(case, items)
    for one in added.alerts:
        work.record(
            work.load(Review, one.alert), reviews.AlertAddedToCase(seen=one, case=case.name)
        )
    queue.note_step(work, "added_to_case", added.alerts, case.name)
    return added


class OpenCase(CaseworkCommand, _Items):
    """Open a case on alerts, people, coups or transfers."""

    name = "case.open"
    reply = CaseReply

    note: Prose
    owner: StaffId | None = Field(default=None, description="An officer. Default: you.")
    due: Day | None = Field(
        default=None, description="The deadline: YYYY-MM-DD. Default: 30 days from detection."
    )

    def decide(self, work: CaseworkUnit) -> CaseReply:
        items, owner = self.found(work), _require_officer(work, self.owner or work.actor)
        detected = min((one.day for one in items.alerts), default=work.day)
        case = work.load(Case, work.next_id("K"))
        note = work.keep("note", case.name, self.note)
        work.record(case, cases.open_case(owner, detected, self.due, note))
        work.record(case, _gather(work, case, items))
        _hold_erasure(work, case)
        return case_reply(case)


class OnCase(CaseworkCommand):
    """A command that adds one event to a case."""

    reply = CaseReply
    argument = "case"

    case: CaseId

    @abstractmethod
    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        """The case's event."""

    def decide(self, work: CaseworkUnit) -> CaseReply:
        case = work.find(Case, self.case)
        work.record(case, self.perform(work, case))
        _hold_erasure(work, case)
        return case_reply(case)


class WithReason(OnCase):
    reason: Prose

    def kept_reason(self, work: CaseworkUnit) -> str:
        return work.keep("reason", self.case, self.reason)


class AddToCase(OnCase, _Items):
    """Add alerts, people, coups or transfers to a case."""

    name = "case.add"

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return _gather(work, case, self.found(work))


class RemoveFromCase(WithReason, _Items):
    """Take alerts, people, coups or transfers off a case. An alert goes back to the queue."""

    name = "case.remove"

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        named = self.model_dump(include=set(_Items.model_fields))
        once = {kind: tuple(dict.fromkeys(names)) for kind, names in named.items()}
        removed = cases.remove(case, cases.ItemsRemoved(**once, reason=self.kept_reason(work)))
        alerts = []
        for name in removed.alerts:
            review = work.load(Review, name)
            alerts.append(review.seen or case.alerts[name])
            work.record(review, reviews.AlertTakenOffCase(case=case.name))
        queue.put_back(work, alerts)
        queue.note_step(work, "taken_off_case", alerts, case.name, removed.reason)
        return removed


class NoteCase(OnCase):
    """Add a note to a case."""

    name = "case.note"

    note: Prose

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        cases.require_not_closed(case)
        return cases.CaseNoted(note=work.keep("note", case.name, self.note))


class AssignCase(OnCase):
    """Give a case to another officer."""

    name = "case.assign"

    owner: StaffId

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.assign(case, _require_officer(work, self.owner))


class SetCaseDeadline(WithReason):
    """Move a case's deadline."""

    name = "case.set-deadline"

    due: Day = Field(description="The last day: YYYY-MM-DD.")

    def perform(self, work: CaseworkUnit, case: Case) -> Event:
        return cases.set_deadline(case, self.due, self.kept_reason(work))
