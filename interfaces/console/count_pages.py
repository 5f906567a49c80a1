"""Keying a table's count, choosing a count sheet, and asking to amend an agreed one."""

from datetime import timedelta
from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, Denied, Session
from ...application import commands as c
from ..spreadsheets.sheet import MAX_BYTES
from .acting import may_send, send, show_waiting, staff_names
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, may_read, query_of, render

router = APIRouter()


def require_sender(request: Request, command: type[c.Command]) -> None:
    if not may_send(request, command):
        raise Denied("forbidden", f"this needs the role {' or '.join(sorted(command.roles))}")


@router.get("/count")
def show_count_form(request: Request, session: SignedIn) -> Response:
    """It reads nothing of the day, so that whoever counts is shown no figure to match."""
    require_sender(request, c.CountTable)
    context = session.context
    yesterday = context.calendar.day_of(context.now()) - timedelta(days=1)
    return render(request, "count.html", typed={"day": str(yesterday)} | query_of(request))


@router.post("/count")
def send_count(request: Request, session: SignedIn, form: Posted) -> Response:
    require_sender(request, c.CountTable)
    try:
        answer = send(session, c.CountTable, form)
    except CroupierError as error:
        return render(request, "count.html", typed=form, **refusal(error))
    return render(request, "count.html", typed={"day": answer["day"]}, sent=answer)


@router.get("/imports/counts")
def choose_sheet(request: Request, session: SignedIn) -> Response:
    """The first step, with the day filled in from the address. import_pages.py has the others."""
    require_sender(request, c.ImportCounts)
    typed = query_of(request)
    return render(request, "import_counts.html", typed=typed, megabytes=MAX_BYTES // 10**6)


def _amendment_form(
    request: Request, session: Session, typed: dict[str, str], **values: Any
) -> Response:
    count, is_signed = None, False
    if may_read(request, "reports") and typed.keys() >= {"table", "day"}:
        view = session.day(typed["day"])
        agreed = {one["table"]: one for one in view["counts"] if one["history"]}
        count, is_signed = agreed.get(typed["table"].upper()), view["status"] == "signed"
    if count:
        standing = count["history"][-1]
        typed = {"closer": standing["closer"], "drop": standing["drop"]} | typed
    return render(
        request,
        "count_amend.html",
        typed=typed,
        agreed=count,
        is_signed=is_signed,
        staff=staff_names(request, session),
        **values,
    )


@router.get("/count/amend")
def show_amendment_form(request: Request, session: SignedIn) -> Response:
    require_sender(request, c.AmendCount)
    return _amendment_form(request, session, query_of(request))


@router.post("/count/amend")
def ask_to_amend(request: Request, session: SignedIn, form: Posted) -> Response:
    require_sender(request, c.AmendCount)
    try:
        answer = send(session, c.AmendCount, form)
    except CroupierError as error:
        return _amendment_form(request, session, form, **refusal(error))
    return show_waiting(request, c.AmendCount, answer) or go_to(f"/days/{answer['day']}")
