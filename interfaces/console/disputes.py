"""Disputes: the list, opening one, and its file."""

from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...application import BadInput, CroupierError, Session
from ...application import commands as c
from ...application.fields import DisputeId
from ...application.queries.views import View
from ...application.replies.cases import CorrectionView
from ...application.replies.disputes import DisputeView
from .acting import may_send, send, staff_names
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, query_of, render

router = APIRouter()

PAGE_CASES = 50


def paged(cases: list[DisputeView] | list[CorrectionView]) -> dict[str, Any]:
    """``cases`` was asked for with a limit of one more than a page."""
    after = cases[PAGE_CASES - 1]["event"] if len(cases) > PAGE_CASES else None
    return {"cases": cases[:PAGE_CASES], "after": after}


def replay_if_any(session: Session, coup: str | None) -> View | None:
    """A form shows the coup that it is about. If there is none, sending the form says so."""
    with suppress(BadInput):
        return session.replay(coup) if coup else None
    return None


@router.get("/disputes")
def list_disputes(
    request: Request, session: SignedIn, status: str = "open", cursor: int = 0
) -> Response:
    wanted = None if status == "all" else status
    cases = session.disputes(status=wanted, cursor=cursor, limit=PAGE_CASES + 1)
    return render(
        request,
        "disputes.html",
        status=status,
        waiting=len(session.corrections(status="pending", limit=PAGE_CASES)),
        staff=staff_names(request, session),
        may_act=may_send(request, c.OpenDispute),
        **paged(cases),
    )


def _opening_form(
    request: Request, session: Session, typed: dict[str, str], **values: Any
) -> Response:
    session.guard.permit("cases")
    coup = replay_if_any(session, typed.get("coup"))
    may_act = may_send(request, c.OpenDispute)
    return render(request, "dispute_new.html", typed=typed, coup=coup, may_act=may_act, **values)


@router.get("/disputes/new")
def new_dispute(request: Request, session: SignedIn) -> Response:
    return _opening_form(request, session, query_of(request))


@router.post("/disputes/new")
def open_dispute(request: Request, session: SignedIn, form: Posted) -> Response:
    try:
        answer = send(session, c.OpenDispute, form)
    except CroupierError as error:
        return _opening_form(request, session, form, **refusal(error))
    return go_to(f"/disputes/{answer['dispute']}")


def _dispute_page(request: Request, session: Session, dispute: str, **values: Any) -> Response:
    file = session.dispute(dispute)
    return render(
        request,
        "dispute.html",
        file=file,
        coup=replay_if_any(session, file["coup"]),
        account=file["customer"] and session.account(file["customer"]),
        staff=staff_names(request, session),
        may_act=may_send(request, c.AddNote) and file["status"] == "open",
        **{"typed": {}, **values},
    )


@router.get("/disputes/{dispute}")
def show_dispute(request: Request, session: SignedIn, dispute: DisputeId) -> Response:
    return _dispute_page(request, session, dispute)


@router.post("/disputes/{dispute}/{step}")
def add_to_dispute(
    request: Request,
    session: SignedIn,
    form: Posted,
    dispute: DisputeId,
    step: Literal["note", "video", "decide"],
) -> Response:
    try:
        if step == "decide":
            send(session, c.DecideDispute, form, dispute=dispute, note=form.get("grounds", ""))
        else:
            send(session, c.AddNote if step == "note" else c.ReferenceVideo, form, dispute=dispute)
    except CroupierError as error:
        return _dispute_page(request, session, dispute, typed=form, **refusal(error))
    return go_to(f"/disputes/{dispute}")
