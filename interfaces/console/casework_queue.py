"""Compliance's queue of alerts, an alert's own page, and the reviews made so far."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from typing import Any

from fastapi import Request, Response

from ...application import BadInput, CroupierError, NotFound, Refusal
from ...application.alerts.lookup import day_of, find_alert
from ...application.casework.case_commands import AddToCase, NoteCase, OpenCase
from ...application.casework.case_views import list_cases
from ...application.casework.review_commands import DismissAlert, RestoreAlert
from ...application.casework.review_views import alert_review, review_history, review_queue
from ...application.casework.session import Casework
from ...application.plurals import counted
from ..exports.case_words import alert_tables
from ..exports.casework import names_for
from .casework_base import Officer, casework_router, send
from .casework_lists import paged
from .errors import refusal
from .forms import Posted
from .pages import go_to, query_of, render

router = casework_router()

#: A ticked box is named by this and an alert's id. Its value is the size that the page showed.
_TICK = "alert:"


def _render(request: Request, officer: Casework, page: str, here: str, **values: Any) -> Response:
    open_cases = {
        one["case"]: f"{one['case']}: {', '.join(one['people']) or 'nobody named'}"
        for one in list_cases(officer, status="open")
    }
    values.setdefault("typed", query_of(request))
    lists = partial(paged, request, here)
    return render(request, page, here=here, paged=lists, open_cases=open_cases, **values)


def _queue_page(request: Request, officer: Casework, **values: Any) -> Response:
    queue, here = review_queue(officer), "/casework"
    shown = paged(request, here, "queue", queue)
    names = names_for(officer, sorted({name for one in shown.rows for name in one["people"]}))
    decisions = list_cases(officer, status="awaiting_confirmation")
    values |= {"queue": shown, "staff": names, "decisions": decisions}
    return _render(request, officer, "casework_queue.html", here, **values)


def _alert_page(request: Request, officer: Casework, alert: str, **values: Any) -> Response:
    day_of(alert)
    review, context = alert_review(officer, alert), officer.context
    try:
        tables = alert_tables(context, find_alert(context, alert))
    except NotFound:
        tables = []
    values |= {"review": review, "tables": tables, "staff": names_for(officer, review["people"])}
    return _render(request, officer, "casework_alert.html", f"/casework/alerts/{alert}", **values)


def _dismiss(officer: Casework, form: dict[str, str], sizes: Mapping[str, str]) -> None:
    """One command for each. Those that were dismissed are unticked, in case a later one fails."""
    for done, (alert, size) in enumerate(sizes.items()):
        # By the alert, so that the form can be sent again with only those that are left.
        keyed = form | {"key": f"{form['key']}-{sha256(alert.encode()).hexdigest()[:16]}"}
        try:
            send(officer, DismissAlert, keyed, alert=alert, size=size)
        except Refusal as error:
            before = (
                f"{counted(done, 'pattern')} dismissed, but not " if done else "not dismissed: "
            )
            raise Refusal(error.code, f"{before}{alert}: {error.message}") from None
        del form[_TICK + alert]


def _review(officer: Casework, form: dict[str, str]) -> str | None:
    """Do what the pressed button says. Returns the address of the case, if there is one."""
    sizes = {name.removeprefix(_TICK): form[name] for name in form if name.startswith(_TICK)}
    step, reason = form.get("step"), form.get("reason")
    if "key" not in form or step not in ("dismiss", "restore", "open", "add"):
        raise BadInput("bad_form", "this form is incomplete; reload it and send it again")
    if not sizes:
        raise BadInput("nothing_ticked", "tick at least one pattern")
    if step != "add" and not reason:
        raise BadInput("no_reason", "say why, under Reason")
    if step == "dismiss":
        _dismiss(officer, form, sizes)
        return None
    if step == "restore":
        send(officer, RestoreAlert, form, alert=next(iter(sizes)))
        return None
    if step == "open":
        case = send(officer, OpenCase, form, alerts=list(sizes), note=reason)["case"]
    elif "case" in form:
        case = send(officer, AddToCase, form, alerts=list(sizes))["case"]
        if reason:
            send(officer, NoteCase, form | {"key": f"{form['key']}-note"}, note=reason)
    else:
        raise BadInput("no_case", "choose the case to add to")
    return f"/casework/cases/{case}"


@router.get("")
def show_queue(request: Request, officer: Officer) -> Response:
    return _queue_page(request, officer)


@router.post("")
def review_from_queue(request: Request, officer: Officer, form: Posted) -> Response:
    try:
        return go_to(_review(officer, form) or "/casework")
    except CroupierError as error:
        return _queue_page(request, officer, typed=form, **refusal(error))


@router.get("/alerts/{alert}")
def show_alert(request: Request, officer: Officer, alert: str) -> Response:
    return _alert_page(request, officer, alert)


@router.post("/alerts/{alert}")
def review_alert(request: Request, officer: Officer, form: Posted, alert: str) -> Response:
    day_of(alert)
    try:
        return go_to(_review(officer, form) or f"/casework/alerts/{alert}")
    except CroupierError as error:
        return _alert_page(request, officer, alert, typed=form, **refusal(error))


@router.get("/reviews")
def show_reviews(request: Request, officer: Officer) -> Response:
    steps = paged(request, "/casework/reviews", "reviews", review_history(officer)[::-1])
    return render(request, "casework_reviews.html", steps=steps, staff=names_for(officer, []))
