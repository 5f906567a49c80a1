"""A case: what it gathers, who owns it, and the decision that two officers reach."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Literal

from ..events import Aggregate, Event, Value
from ..refusal import Refusal
from .reviews import SeenAlert

#: From detection to the default deadline.
TIME_ALLOWED = timedelta(days=30)

Status = Literal["open", "awaiting_confirmation", "awaiting_filing", "closed"]
#: Whether a suspicious activity report is to be filed.
Outcome = Literal["report", "no_report"]


class Filing(Value):
    number: str
    filed_on: date


@dataclass(kw_only=True)
class Case(Aggregate):
    kind = "case"

    status: Status = "open"
    owner: str = ""
    detected: date = date.min
    due: date = date.max
    alerts: dict[str, SeenAlert] = field(default_factory=dict)
    people: list[str] = field(default_factory=list)
    #: Those taken off too, since its notes may name them.
    people_ever: list[str] = field(default_factory=list)
    #: Each with its gaming day.
    coups: dict[str, date] = field(default_factory=dict)
    transfers: dict[str, date] = field(default_factory=dict)
    #: How many decisions have been proposed.
    proposals: int = 0
    #: The one that waits, or that was confirmed.
    decision: "DecisionProposed | None" = None
    #: The reports filed, by the number of the decision that called for each.
    filings: dict[int, Filing] = field(default_factory=dict)

    def is_overdue(self, today: date) -> bool:
        return self.status != "closed" and today > self.due


class CaseOpened(Event):
    """An officer opened a case. ``note`` is a salted hash, as every note and reason here is."""

    topic = "case.opened"

    owner: str
    detected: date
    due: date
    note: str

    def apply(self, case: Case) -> None:
        case.owner, case.detected, case.due = self.owner, self.detected, self.due


class ItemsAdded(Event):
    """The case gathered these. An alert that it held already has grown."""

    topic = "case.items_added"

    alerts: tuple[SeenAlert, ...]
    people: tuple[str, ...]
    coups: dict[str, date]
    transfers: dict[str, date]

    def apply(self, case: Case) -> None:
        case.alerts |= {seen.alert: seen for seen in self.alerts}
        case.people += self.people
        case.people_ever += [one for one in self.people if one not in case.people_ever]
        case.coups |= self.coups
        case.transfers |= self.transfers


class ItemsRemoved(Event):
    """These were taken off the case."""

    topic = "case.items_removed"

    alerts: tuple[str, ...]
    people: tuple[str, ...]
    coups: tuple[str, ...]
    transfers: tuple[str, ...]
    reason: str

    def apply(self, case: Case) -> None:
        case.alerts = {k: v for k, v in case.alerts.items() if k not in self.alerts}
        case.people = [one for one in case.people if one not in self.people]
        case.coups = {k: v for k, v in case.coups.items() if k not in self.coups}
        case.transfers = {k: v for k, v in case.transfers.items() if k not in self.transfers}


class CaseNoted(Event):
    """An officer added a note."""

    topic = "case.noted"

    note: str


class CaseAssigned(Event):
    """The case has a new owner."""

    topic = "case.assigned"

    owner: str

    def apply(self, case: Case) -> None:
        case.owner = self.owner


class DeadlineSet(Event):
    """The case has a new deadline."""

    topic = "case.deadline_set"

    due: date
    reason: str

    def apply(self, case: Case) -> None:
        case.due = self.due


class DecisionProposed(Event):
    """An officer decided the case. It stands only once another confirms it."""

    topic = "case.decision_proposed"

    number: int
    outcome: Outcome
    author: str
    reason: str

    def apply(self, case: Case) -> None:
        case.status, case.decision, case.proposals = "awaiting_confirmation", self, self.number


class _BackToWork(Event):
    reason: str

    def apply(self, case: Case) -> None:
        case.status, case.decision = "open", None


class DecisionWithdrawn(_BackToWork):
    """Its author took the decision back before it was confirmed."""

    topic = "case.decision_withdrawn"


class DecisionSentBack(_BackToWork):
    """A second officer did not agree with the decision."""

    topic = "case.decision_sent_back"


class CaseReopened(_BackToWork):
    """A confirmed decision no longer stands."""

    topic = "case.reopened"


class DecisionConfirmed(Event):
    """A second officer agreed. Unless a report is to be filed, the case is closed."""

    topic = "case.decision_confirmed"

    outcome: Outcome
    #: They had signed in at the identity provider.
    via_provider: bool
    #: The venue's controls required that.
    provider_needed: bool

    def apply(self, case: Case) -> None:
        case.status = "awaiting_filing" if self.outcome == "report" else "closed"


class ReportFiled(Event):
    """The decision's report was filed. A later one for the same decision corrects this record."""

    topic = "case.report_filed"

    filing: Filing

    def apply(self, case: Case) -> None:
        case.status, case.filings[case.proposals] = "closed", self.filing


_WHY_NOT: dict[Status, str] = {
    "open": "has no decision; decide it first",
    "awaiting_confirmation": "has a decision that waits; confirm, withdraw or send it back first",
    "awaiting_filing": "is decided, and waits for its report; record the filing, or reopen it",
    "closed": "is closed; reopen it first",
}


def require_status(case: Case, *allowed: Status) -> None:
    if case.status not in allowed:
        raise Refusal(f"case_{case.status}", f"{case.name} {_WHY_NOT[case.status]}")


def require_not_closed(case: Case) -> None:
    require_status(case, "open", "awaiting_confirmation", "awaiting_filing")


def _require_after_detection(due: date, detected: date) -> None:
    if due < detected:
        raise Refusal("bad_deadline", f"the deadline is before the day of detection, {detected}")


def open_case(owner: str, detected: date, due: date | None, note: str) -> CaseOpened:
    due = due or detected + TIME_ALLOWED
    _require_after_detection(due, detected)
    return CaseOpened(owner=owner, detected=detected, due=due, note=note)


def add(case: Case, items: ItemsAdded) -> ItemsAdded:
    """Leaves out what the case holds already."""
    require_status(case, "open")
    held = {name: seen.size for name, seen in case.alerts.items()}
    new = ItemsAdded(
        alerts=tuple(seen for seen in items.alerts if seen.size > held.get(seen.alert, -1)),
        people=tuple(one for one in dict.fromkeys(items.people) if one not in case.people),
        coups={k: v for k, v in items.coups.items() if k not in case.coups},
        transfers={k: v for k, v in items.transfers.items() if k not in case.transfers},
    )
    if not (new.alerts or new.people or new.coups or new.transfers):
        raise Refusal("already_in_case", f"{case.name} holds all of this already")
    return new


def remove(case: Case, items: ItemsRemoved) -> ItemsRemoved:
    require_status(case, "open")
    for named, held in (
        (items.alerts, case.alerts),
        (items.people, case.people),
        (items.coups, case.coups),
        (items.transfers, case.transfers),
    ):
        if missing := [one for one in named if one not in held]:
            raise Refusal("not_in_case", f"{case.name} does not hold {missing[0]}")
    return items


def assign(case: Case, owner: str) -> CaseAssigned:
    require_not_closed(case)
    if owner == case.owner:
        raise Refusal("no_change", f"{owner} owns {case.name} already")
    return CaseAssigned(owner=owner)


def set_deadline(case: Case, due: date, reason: str) -> DeadlineSet:
    require_not_closed(case)
    _require_after_detection(due, case.detected)
    if due == case.due:
        raise Refusal("no_change", f"{case.name} is due on {due} already")
    return DeadlineSet(due=due, reason=reason)


def propose(case: Case, author: str, outcome: Outcome, reason: str) -> DecisionProposed:
    require_status(case, "open")
    number = case.proposals + 1
    return DecisionProposed(number=number, outcome=outcome, author=author, reason=reason)


def _waiting(case: Case, number: int | None = None) -> DecisionProposed:
    if case.status != "awaiting_confirmation" or case.decision is None:
        raise Refusal("no_decision_waits", f"no decision of {case.name} waits for confirmation")
    if number not in (None, case.decision.number):
        why = f"decision {case.decision.number} is the one that waits; read the case again"
        raise Refusal("decision_changed", why)
    return case.decision


def withdraw(case: Case, officer: str, reason: str) -> DecisionWithdrawn:
    if officer != (author := _waiting(case).author):
        raise Refusal("not_the_author", f"only {author} can withdraw this; send it back instead")
    return DecisionWithdrawn(reason=reason)


@dataclass(frozen=True)
class SecondOfficer:
    name: str
    via_provider: bool
    #: The venue's control ``provider_approvals``.
    provider_needed: bool

    def require_may_judge(self, author: str) -> None:
        if self.name == author:
            why = "an officer other than its author must confirm a decision or send it back"
            raise Refusal("own_decision", why)
        if self.provider_needed and not self.via_provider:
            why = "a token cannot do this; sign in to the console through the identity provider"
            raise Refusal("provider_sign_in_needed", why)


def confirm(case: Case, officer: SecondOfficer, number: int | None) -> DecisionConfirmed:
    decision = _waiting(case, number)
    officer.require_may_judge(decision.author)
    return DecisionConfirmed(
        outcome=decision.outcome,
        via_provider=officer.via_provider,
        provider_needed=officer.provider_needed,
    )


def send_back(
    case: Case, officer: SecondOfficer, number: int | None, reason: str
) -> DecisionSentBack:
    officer.require_may_judge(_waiting(case, number).author)
    return DecisionSentBack(reason=reason)


def record_filing(case: Case, filing: Filing, today: date) -> ReportFiled:
    require_status(case, "awaiting_filing", "closed")
    if case.decision is None or case.decision.outcome != "report":
        raise Refusal("no_report_decided", f"{case.name} was closed with no report; reopen it")
    if not case.detected <= filing.filed_on <= today:
        why = f"a report is filed between detection, on {case.detected}, and today, {today}"
        raise Refusal("bad_filing_date", why)
    if case.filings.get(case.proposals) == filing:
        raise Refusal("no_change", "this filing is recorded already")
    return ReportFiled(filing=filing)


def reopen(case: Case, reason: str) -> CaseReopened:
    if case.status not in ("awaiting_filing", "closed"):
        raise Refusal("case_not_decided", f"{case.name} has no confirmed decision to set aside")
    return CaseReopened(reason=reason)
