"""Disputes: the list, opening one, and its file."""

from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...application import BadInput, CroupierError, Session
from ...application import commands as c
from ...application.fields import CorrectionId, CustomerId, DisputeId
from ...application.queries.views import View
from ...application.replay.dossier import gather
from ...application.replies.cases import CorrectionView
from ...application.replies.disputes import DisputeView
from ..api.disputes import dispute_pdf, notices_pdf
from ..exports import dispute_words
from .acting import may_send, send, staff_names
from .errors import refusal
from .forms import Posted
from .pages import Served, SignedIn, go_to, query_of, render

router = APIRouter()

PAGE_CASES = 50

#: Each box of a dispute's page, with the command that records it and that command's field.
_BOXES: dict[str, tuple[type[c.Command], str]] = {
    "note": (c.AddNote, "note"),
    "wrong_coup": (c.UntieDispute, "coup"),
    "wrong_customer": (c.UntieDispute, "customer"),
    "coup": (c.TieDispute, "coup"),
    "customer": (c.TieDispute, "customer"),
    "claimed": (c.RecordClaim, "amount"),
    "told": (c.RecordRegulatorTold, "note"),
}
_DECISION = ("outcome", "grounds", "explanation")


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
    tabs: dict[str, dict[str, object]] = {"all": {}, "overdue": {"overdue": True}}
    wanted = tabs.get(status, {"status": status})
    cases = session.disputes(**wanted, cursor=cursor, limit=PAGE_CASES + 1)
    return render(
        request,
        "disputes.html",
        status=status,
        waiting=len(session.corrections(status="pending", limit=PAGE_CASES)),
        staff=staff_names(request, session),
        may_act=may_send(request, c.OpenDispute),
        **paged(cases),
    )


def _absence(session: Session, typed: dict[str, str]) -> str | None:
    """The customer and coup of the form, if that customer had no part in that coup."""
    coup, customer = (typed.get(name, "").strip().upper() for name in ("coup", "customer"))
    with suppress(BadInput):  # Sending the form says what is wrong with either.
        if coup and customer and session.account(customer):
            is_absent = customer not in gather(session.context, coup).parties()
            return f"{customer} had no part in {coup}" if is_absent else None
    return None


def _opening_form(
    request: Request, session: Session, typed: dict[str, str], **values: Any
) -> Response:
    session.guard.permit("cases")
    return render(
        request,
        "dispute_new.html",
        typed=typed,
        coup=replay_if_any(session, typed.get("coup")),
        absence=_absence(session, typed),
        tables={table: table for table in session.tables()},
        may_act=may_send(request, c.OpenDispute),
        **values,
    )


@router.get("/disputes/new")
def new_dispute(request: Request, session: SignedIn) -> Response:
    return _opening_form(request, session, query_of(request))


@router.post("/disputes/new")
def open_dispute(request: Request, session: SignedIn, form: Posted) -> Response:
    if may_send(request, c.OpenDispute) and _absence(session, form) not in (None, form.get("seen")):
        return _opening_form(request, session, form)
    try:
        answer = send(session, c.OpenDispute, form)
    except CroupierError as error:
        return _opening_form(request, session, form, **refusal(error))
    return go_to(f"/disputes/{answer['dispute']}")


def _dispute_page(request: Request, session: Session, dispute: str, **values: Any) -> Response:
    file = session.dispute_statement(dispute)
    return render(
        request,
        "dispute.html",
        file=file,
        say=dispute_words,
        account=file["customer"] and session.account(file["customer"]),
        staff=staff_names(request, session),
        may_act=may_send(request, c.AddNote) and file["status"] == "open",
        boxes=(*_BOXES, *_DECISION),
        **{"typed": {}, **values},
    )


@router.get("/disputes/{dispute}")
def show_dispute(request: Request, session: SignedIn, dispute: DisputeId) -> Response:
    return _dispute_page(request, session, dispute)


@router.get("/disputes/{dispute}/statement.pdf")
def download_statement(
    session: SignedIn, service: Served, dispute: DisputeId, for_customer: bool = False
) -> Response:
    return dispute_pdf(service, session, dispute, for_customer)


@router.get("/corrections/{correction}/notices.pdf")
def download_notices(
    session: SignedIn, service: Served, correction: CorrectionId, customer: CustomerId | None = None
) -> Response:
    return notices_pdf(service, session, correction, customer)


@router.post("/disputes/{dispute}/{step}")
def add_to_dispute(
    request: Request,
    session: SignedIn,
    form: Posted,
    dispute: DisputeId,
    step: Literal["note", "video", "decide"],
) -> Response:
    """The page is one form. Any button records every box that is filled in, so that none is lost.

    Only the decision needs its own button. Until then its boxes are shown again as they were typed.
    """
    unsent = dict(form)

    def record(command: type[c.Command], box: str, **fields: str | None) -> None:
        own_key = {"key": f"{form['key']}-{box}"} if "key" in form else {}
        send(session, command, own_key, dispute=dispute, **fields)
        unsent.pop(box, None)

    try:
        if step != "decide" and form.keys().isdisjoint({*_BOXES, *_DECISION}):
            record(c.AddNote, "note", note="")  # It is refused, and says that the note is empty.
        for box, (command, field) in _BOXES.items():
            if box in form:
                is_video = (box, step) == ("note", "video")
                record(c.ReferenceVideo if is_video else command, box, **{field: form[box]})
        if step == "decide":
            given = {name: form[name] for name in ("outcome", "explanation") if name in form}
            record(c.DecideDispute, "grounds", note=form.get("grounds", ""), **given)
        elif not form.keys().isdisjoint(_DECISION):
            return _dispute_page(request, session, dispute, typed=unsent)
    except CroupierError as error:
        return _dispute_page(request, session, dispute, typed=unsent, **refusal(error))
    return go_to(f"/disputes/{dispute}")
