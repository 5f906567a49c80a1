"""Compliance's cases: the list, opening one, and a case's own page with every step on it."""

import re
from collections.abc import Mapping
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from fastapi import Request, Response

from ...application import BadInput, CroupierError
from ...application.casework import case_commands as work
from ...application.casework import decision_commands as deciding
from ...application.casework.case_money import case_money
from ...application.casework.case_views import case_file, list_cases
from ...application.casework.command import CaseworkCommand
from ...application.casework.guard import ROLE
from ...application.casework.session import Casework
from ..api import casework_print
from ..exports import case_words
from ..exports.casework import names_for
from .casework_base import Officer, casework_router, send
from .casework_lists import paged
from .errors import refusal
from .forms import Posted
from .pages import Served, filled_in, go_to, query_of, render

router = casework_router()

_KINDS = ("alerts", "people", "coups", "transfers")
_UNFINISHED = ("open", "awaiting_confirmation", "awaiting_filing")
_WAITING = ("awaiting_confirmation",)


class _Step(NamedTuple):
    command: type[CaseworkCommand]
    #: The statuses in which the page offers it.
    offered: tuple[str, ...]
    #: The box for each of the command's fields. The page is one form, so the boxes' names differ.
    boxes: dict[str, str]


_STEPS = {
    "note": _Step(work.NoteCase, _UNFINISHED, {"note": "note"}),
    "add": _Step(work.AddToCase, ("open",), {kind: kind for kind in _KINDS}),
    "remove": _Step(work.RemoveFromCase, ("open",), {"reason": "why_off"}),
    "assign": _Step(work.AssignCase, _UNFINISHED, {"owner": "owner"}),
    "deadline": _Step(work.SetCaseDeadline, _UNFINISHED, {"due": "due", "reason": "why_moved"}),
    "decide": _Step(deciding.DecideCase, ("open",), {"outcome": "outcome", "reason": "grounds"}),
    "confirm": _Step(deciding.ConfirmDecision, _WAITING, {"decision": "decision"}),
    "withdraw": _Step(deciding.WithdrawDecision, _WAITING, {"reason": "objection"}),
    "send-back": _Step(
        deciding.SendDecisionBack, _WAITING, {"decision": "decision", "reason": "objection"}
    ),
    "file": _Step(
        deciding.RecordCaseFiling,
        ("awaiting_filing", "closed"),
        {"number": "number", "filed_on": "filed_on"},
    ),
    "reopen": _Step(deciding.ReopenCase, ("awaiting_filing", "closed"), {"reason": "why_reopened"}),
}
#: Those that an officer fills in. ``decision`` is hidden.
_BOXES = {box for step in _STEPS.values() for box in step.boxes.values()} - {"decision"}
_LISTS: dict[str, dict[str, Any]] = {
    "unfinished": {},
    "awaiting_confirmation": {"status": "awaiting_confirmation"},
    "overdue": {"overdue": True},
    "closed": {"status": "closed"},
    "all": {},
}


def _officers(officer: Casework) -> dict[str, str]:
    return {
        one["staff"]: f"{one['full_name']} ({one['staff']})"
        for one in officer.venue.staff()
        if ROLE in one["roles"] and not one["removed"]
    }


def _typed_ids(form: Mapping[str, str]) -> dict[str, list[str]]:
    return {kind: re.findall(r"[^\s,;]+", form.get(kind, "")) for kind in _KINDS}


def _ticked_ids(form: Mapping[str, str]) -> dict[str, list[str]]:
    """A box is named like ``off:people:C12``."""
    ticks = [name.split(":", 2) for name in form if name.count(":") > 1]
    return {kind: [item for _, its, item in ticks if its == kind] for kind in _KINDS}


@router.get("/cases")
def show_cases(request: Request, officer: Officer, status: str = "unfinished") -> Response:
    if status not in _LISTS:
        raise BadInput("bad_request", f"status is one of {', '.join(_LISTS)}")
    person = query_of(request).get("person")
    cases = list_cases(officer, person=person, **_LISTS[status])
    if status == "unfinished":
        cases = sorted((one for one in cases if one["status"] != "closed"), key=itemgetter("due"))
    shown = paged(request, "/casework/cases", "cases", cases)
    return render(
        request,
        "casework_cases.html",
        cases=shown,
        status=status,
        typed=query_of(request),
        say=case_words,
        staff=names_for(officer, sorted({name for one in shown.rows for name in one["people"]})),
    )


@router.get("/cases/new")
def new_case(request: Request, officer: Officer) -> Response:
    typed = query_of(request)
    return render(request, "casework_new.html", typed=typed, officers=_officers(officer))


@router.post("/cases/new")
def open_case(request: Request, officer: Officer, form: Posted) -> Response:
    try:
        opened = send(officer, work.OpenCase, form, **_typed_ids(form))
    except CroupierError as error:
        values = {"typed": form, "officers": _officers(officer), **refusal(error)}
        return render(request, "casework_new.html", **values)
    return go_to(f"/casework/cases/{opened['case']}")


def _case_page(request: Request, officer: Casework, case: str, **values: Any) -> Response:
    file, query = case_file(officer, case), filled_in(request.query_params)
    days = {name: query[name] for name in ("since", "until") if name in query}
    try:
        money = case_money(officer, case, **days)
    except BadInput as error:
        money, values = None, refusal(error) | values
    names, here = names_for(officer, file["people"]), f"/casework/cases/{file['case']}"
    steps = [name for name, step in _STEPS.items() if file["status"] in step.offered]
    if file["outcome"] == "no_report":
        steps.remove("file")
    shown = {box for name in steps for box in _STEPS[name].boxes.values()}
    typed = days | values.pop("typed", query_of(request))
    return render(
        request,
        "casework_case.html",
        file=file,
        money=money,
        days=days,
        here=here,
        paged=partial(paged, request, here),
        say=case_words,
        staff=names,
        who=lambda name: f"{names[name]} ({name})" if name in names else name,
        officers=_officers(officer),
        steps=steps,
        typed=typed,
        unsent=[typed[box] for box in sorted(_BOXES - shown) if box in typed],
        **values,
    )


@router.get("/cases/{case}")
def show_case(request: Request, officer: Officer, case: str) -> Response:
    return _case_page(request, officer, case)


@router.get("/cases/{case}/file.pdf")
def download_case(request: Request, officer: Officer, service: Served, case: str) -> Response:
    query: dict[str, Any] = query_of(request)
    since, until = query.get("since"), query.get("until")
    return casework_print.download_case(officer, service, case, since, until)


@router.post("/cases/{case}")
def work_on_case(request: Request, officer: Officer, form: Posted, case: str) -> Response:
    """What was typed for another step stays in its box."""
    if (name := form.get("step", "")) not in _STEPS:
        raise BadInput("bad_form", "this form is incomplete; reload it and send it again")
    step = _STEPS[name]
    fields: dict[str, Any] = {field: form[box] for field, box in step.boxes.items() if box in form}
    fields |= {"add": _typed_ids(form), "remove": _ticked_ids(form)}.get(name, {})
    key = {"key": form["key"]} if "key" in form else {}
    try:
        if name in ("confirm", "send-back") and "decision" not in fields:
            raise BadInput("bad_form", "this form names no decision; read the case again")
        answer = send(officer, step.command, key, case=case, **fields)
    except CroupierError as error:
        return _case_page(request, officer, case, typed=form, **refusal(error))
    left = {box: form[box] for box in _BOXES - set(step.boxes.values()) if box in form}
    if left:
        return _case_page(request, officer, case, typed=left, has_unsent_boxes=True)
    return go_to(f"/casework/cases/{answer['case']}")
