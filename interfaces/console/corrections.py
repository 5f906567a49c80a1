"""Corrections: asking for one, its preview, and the second person's verdict."""

from typing import Any, Literal, NamedTuple

from fastapi import APIRouter, Request, Response

from ...application import BadInput, CroupierError, Session
from ...application import commands as c
from ...application.commands.approval import WAITING_COMMANDS
from ...application.fields import CorrectionId
from ...application.replies.cases import CorrectionFile
from ...domain.cards import RANKS
from ...domain.table.catalogue import GAMES
from ..exports.requests import approvers_of
from .acting import may_send, send, show_waiting, staff_names
from .disputes import PAGE_CASES, paged, replay_if_any
from .drilldown import REQUEST_KINDS
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, may_read, query_of, render
from .wording import address, card_text

router = APIRouter()


class Remedy(NamedTuple):
    command: type[c.Command]
    about: str


_REMEDIES = {
    "resettle": Remedy(c.RequestResettlement, "For a misread card or a wrong payout."),
    "void": Remedy(c.RequestVoid, "Nobody gains or loses by it."),
    "unwind": Remedy(c.RequestUnwinding, "Voids every coup of a retired shoe."),
    "adjust": Remedy(c.RequestAdjustment, "Gives an amount, or takes one."),
    "reverse": Remedy(c.RequestReversal, "For a cage entry, fill or credit keyed in error."),
    "write_off": Remedy(c.RequestWriteOff, "Gives up all of it, or a part."),
}
_CARDS = {rank + suit: card_text(rank + suit) for rank in RANKS for suit in "shdc"}


@router.get("/corrections")
def list_corrections(
    request: Request, session: SignedIn, status: str = "pending", cursor: int = 0
) -> Response:
    wanted = None if status == "all" else status
    cases = session.corrections(status=wanted, cursor=cursor, limit=PAGE_CASES + 1)
    return render(
        request,
        "corrections.html",
        status=status,
        staff=staff_names(request, session),
        may_act=may_send(request, c.RequestVoid),
        **paged(cases),
    )


def _request_form(
    request: Request, session: Session, typed: dict[str, str], **values: Any
) -> Response:
    session.guard.permit("accounts")
    remedies = {name: one for name, one in _REMEDIES.items() if may_send(request, one.command)}
    coup = replay_if_any(session, typed.get("coup")) if may_read(request, "coups") else None
    places = {}
    if coup:
        typed = {"shoe": f"{coup['table']}-{coup['shoe']}", **typed}
        if not GAMES[coup["game"]].fixed_draws:
            remedies.pop("resettle", None)
        for standing in (coup, *coup["corrections"]):
            for dealt in standing["cards"]:
                text = f"{card_text(dealt['card'] or '')} to {dealt['hand'].capitalize()}"
                places[str(dealt["position"])] = f"{text} (position {dealt['position']})"
    return render(
        request,
        "correction_new.html",
        typed=typed,
        remedies=remedies,
        kind=typed.get("kind") if typed.get("kind") in remedies else None,
        coup=coup,
        places=places,
        cards=_CARDS,
        **values,
    )


@router.get("/corrections/new")
def new_correction(request: Request, session: SignedIn) -> Response:
    return _request_form(request, session, query_of(request))


@router.post("/corrections/new")
def ask_for_correction(request: Request, session: SignedIn, form: Posted) -> Response:
    try:
        if form.get("kind") not in _REMEDIES:
            raise BadInput("bad_request", "choose a kind of correction")
        drawn = [form[name] for name in ("next_card", "next_card_2") if name in form]
        further = {"next_cards": drawn} if drawn else {}
        command = _REMEDIES[form["kind"]].command
        answer = send(session, command, form, **further)
    except CroupierError as error:
        return _request_form(request, session, form, **refusal(error))
    return show_waiting(request, command, answer) or go_to("/corrections")


def _about(file: CorrectionFile) -> str:
    """What a request's subject is: a coup, shoe, table, customer or something else."""
    if waiting := WAITING_COMMANDS.get(file["action"]):
        kinds = [
            kind
            for kind in ("table", "customer", "entry", "controls")
            if kind in waiting.model_fields
        ]
        return kinds[0] if kinds else "other"
    if file["reverses"] and not file["reverses"].startswith("cage."):
        return "table"
    return {"void": "coup", "resettle": "coup", "unwind": "shoe"}.get(file["action"], "customer")


def _transfers_address(file: CorrectionFile, about: str) -> str:
    """The part of the ledger that holds what an approved request moved."""
    subject, ledger = file["subject"], "/reports/ledger"
    if about == "coup":
        return address(ledger, kind="correction", coup=subject)
    if about == "shoe":
        return address(ledger, kind="correction", table=subject.partition("-")[0])
    filters = {about: subject} if about in ("table", "customer") else {}
    return address(ledger, kind=REQUEST_KINDS.get(file["action"]), **filters)


def _correction_page(
    request: Request, session: Session, correction: str, **values: Any
) -> Response:
    file = session.correction(correction)
    about, waiting = _about(file), WAITING_COMMANDS.get(file["action"])
    return render(
        request,
        "correction.html",
        file=file,
        coup=replay_if_any(session, file["subject"]) if about == "coup" else None,
        about=about,
        transfers=_transfers_address(file, about),
        is_command=waiting is not None,
        is_personal=bool(waiting and waiting.is_personal),
        may_approve=bool(request.state.roles & approvers_of(file["action"])),
        staff=staff_names(request, session),
        may_act=may_send(request, c.Approve) and file["status"] == "pending",
        is_own=file["requested_by"] == session.name,
        **{"typed": {}, **values},
    )


@router.get("/corrections/{correction}")
def show_correction(request: Request, session: SignedIn, correction: CorrectionId) -> Response:
    return _correction_page(request, session, correction)


@router.post("/corrections/{correction}/{verdict}")
def give_verdict(
    request: Request,
    session: SignedIn,
    form: Posted,
    correction: CorrectionId,
    verdict: Literal["approve", "reject"],
) -> Response:
    try:
        send(session, c.Approve if verdict == "approve" else c.Reject, form, correction=correction)
    except CroupierError as error:
        return _correction_page(request, session, correction, typed=form, **refusal(error))
    return go_to(f"/corrections/{correction}")
