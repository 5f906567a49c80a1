"""The list of cases, and one case in full."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import groupby
from typing import Any, cast

from pydantic import Field

from ...domain.casework import cases
from ...domain.casework.cases import Case, CaseOpened, Status
from ...domain.events import Event, Recorded
from ...domain.refusal import NotFound
from ...projections.casework import queries
from ..alerts.lookup import day_of
from ..context import Context
from ..fields import PatronId, StaffId
from ..replies.casework import CaseDecision, CaseFile, CaseStep, CaseSummary, CaseTransfer
from ..request import Request
from .case_commands import case_reply
from .review_views import alert_summary
from .session import Casework

_OUTCOMES = {"report": "to file a report", "no_report": "to file no report"}


class CaseFilters(Request):
    status: Status | None = None
    owner: StaffId | None = None
    person: PatronId | None = None
    overdue: bool = Field(default=False, description="Only those past their deadline.")


def find_case(officer: Casework, name: str) -> Case:
    return officer.find(Case, name.strip().upper())


def _folded(history: Sequence[Recorded]) -> Case:
    case = Case(name=history[0].stream.partition(":")[2])
    for recorded in history:
        case.fold(recorded)
    return case


def _summary(
    context: Context, case: Case, opening: Recorded, texts: Mapping[str, str]
) -> CaseSummary:
    is_decided = case.status in ("awaiting_filing", "closed")
    return {
        **case_reply(case),
        "overdue": case.is_overdue(context.calendar.day_of(context.now())),
        "detected": case.detected.isoformat(),
        "opened": context.local(opening.time),
        "opened_by": opening.actor,
        "people": list(case.people),
        "alerts": list(case.alerts),
        "outcome": case.decision.outcome if case.decision and is_decided else None,
        "note": texts.get(cast(CaseOpened, opening.event).note),
    }


def list_cases(officer: Casework, **filters: Any) -> list[CaseSummary]:
    """Oldest first. The filters are the fields of CaseFilters."""
    events, wanted = officer.log.events(Case), CaseFilters(**filters)
    events.sort(key=lambda one: (len(one.stream), one.stream))
    histories = [list(own) for _, own in groupby(events, lambda one: one.stream)]
    notes = officer.notes(cast(CaseOpened, history[0].event).note for history in histories)
    found = (_summary(officer.context, _folded(one), one[0], notes) for one in histories)
    return [
        case
        for case in found
        if wanted.status in (None, case["status"])
        and wanted.owner in (None, case["owner"])
        and wanted.person in (None, *case["people"])
        and (case["overdue"] or not wanted.overdue)
    ]


def transfer_view(context: Context, row: queries.Transfer) -> CaseTransfer:
    return {
        "transfer": row["transfer"],
        "gaming_day": row["gaming_day"].isoformat(),
        "time": context.local(row["time"]),
        "kind": row["kind"],
        "person": row["customer"],
        "table": row["table_name"],
        "amount": context.money.plain(row["amount"]),
    }


def _text_of(event: Event) -> str | None:
    return vars(event).get("note") or vars(event).get("reason")


_PLAIN_STEPS: dict[type[Event], str] = {
    cases.CaseNoted: "Added a note",
    cases.DecisionWithdrawn: "Withdrew the decision",
    cases.DecisionSentBack: "Sent the decision back",
    cases.DecisionConfirmed: "Confirmed the decision",
    cases.CaseReopened: "Reopened the case",
}


def _date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _alert(name: str) -> str:
    """``the “little play” alert of 14 Mar 2026 (C1)``, from its id."""
    _, kind, about = name.split("-", 2)
    kind, about = kind.replace("_", " "), about.replace(".", ", ")
    return f"the “{kind}” alert of {_date(day_of(name))} ({about})"


def _sentence(event: Event) -> str:
    match event:
        case CaseOpened():
            said = f"Opened the case, owned by {event.owner} and due on {_date(event.due)}"
        case cases.ItemsAdded():
            alerts = (_alert(one.alert) for one in event.alerts)
            said = "Added " + ", ".join((*alerts, *event.people, *event.coups, *event.transfers))
        case cases.ItemsRemoved():
            items = (*map(_alert, event.alerts), *event.people, *event.coups, *event.transfers)
            said = "Took off " + ", ".join(items)
        case cases.CaseAssigned():
            said = f"Gave the case to {event.owner}"
        case cases.DeadlineSet():
            said = f"Moved the deadline to {_date(event.due)}"
        case cases.DecisionProposed():
            said = f"Decided {_OUTCOMES[event.outcome]}"
        case cases.ReportFiled():
            said = f"Recorded report {event.filing.number}, filed on {_date(event.filing.filed_on)}"
        case _:
            said = _PLAIN_STEPS[type(event)]
    return said


def _step(context: Context, recorded: Recorded, texts: Mapping[str, str]) -> CaseStep:
    text = _text_of(recorded.event)
    return {
        "time": context.local(recorded.time),
        "officer": recorded.actor,
        "step": recorded.event.topic.removeprefix("case."),
        "what": _sentence(recorded.event),
        "text": texts.get(text or ""),
        "erased": text is not None and text not in texts,
    }


def _decision(
    context: Context, case: Case, history: Sequence[Recorded], texts: Mapping[str, str]
) -> CaseDecision | None:
    if case.decision is None:
        return None
    proposed = next(one for one in history if one.event is case.decision)
    later = history[proposed.version :]
    confirmed = next((one for one in later if isinstance(one.event, cases.DecisionConfirmed)), None)
    return {
        "number": case.decision.number,
        "outcome": case.decision.outcome,
        "reason": texts.get(case.decision.reason),
        "author": proposed.actor,
        "time": context.local(proposed.time),
        "confirmed_by": confirmed.actor if confirmed else None,
        "confirmed": context.local(confirmed.time) if confirmed else None,
    }


def case_file(officer: Casework, name: str, /) -> CaseFile:
    context, name = officer.context, name.strip().upper()
    if not (history := officer.history(Case, name if name.isalnum() else "")):
        raise NotFound("unknown_case", "there is no such case")
    case = _folded(history)
    texts = officer.notes(text for one in history if (text := _text_of(one.event)))
    context.follower.catch_up()
    transfers = queries.transfers_on(context.database, case.transfers)
    return {
        **_summary(context, case, history[0], texts),
        "alert_details": [alert_summary(context, seen) for seen in case.alerts.values()],
        "coups": [{"coup": k, "gaming_day": day.isoformat()} for k, day in case.coups.items()],
        "transfers": [transfer_view(context, row) for row in transfers],
        "decision": _decision(context, case, history, texts),
        "filings": [
            {"decision": number, "number": filing.number, "filed_on": filing.filed_on.isoformat()}
            for number, filing in case.filings.items()
        ],
        "history": [_step(context, recorded, texts) for recorded in history],
    }
