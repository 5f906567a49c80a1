"""Corrections: asking for one, its preview, and the second person's verdict."""

from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import APIRouter, Query, Request, Response

from ...application import BadInput, CroupierError, Session
from ...application import commands as c
from ...application.commands.approval import WAITING_COMMANDS
from ...application.fields import CorrectionId
from ...application.queries.views import View
from ...application.replay.dossier import history_of
from ...application.replay.supplied_cards import offered_cards
from ...application.replies.cases import CorrectionFile
from ...domain.cards import RANKS
from ...domain.corrections.undoing import FORFEIT
from ...domain.table.catalogue import GAMES
from ...infrastructure.errors import DamagedLog
from ..exports.requests import approvers_of
from .acting import may_send, send, show_waiting, staff_names
from .disputes import PAGE_CASES, paged, replay_if_any
from .drilldown import REQUEST_KINDS
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, may_read, query_of, render
from .table_picture import headline
from .wording import CUSTOMER_ID, address, card_text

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
    "undo": Remedy(c.RequestUndo, "Puts back what an approved one changed."),
}
_NEXT_CARDS = ("next_card", "next_card_2")
_TRANSFERS_A_PAGE = 500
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


def _replay(session: Session, coup: str | None) -> View | None:
    """If the coup's record is damaged, the preview or the refusal says so."""
    with suppress(DamagedLog):
        return replay_if_any(session, coup)
    return None


def _places(coup: View) -> dict[int, str]:
    """By position, each card that can be corrected, as it stands."""
    return {
        dealt["position"]: (
            f"{card_text(dealt['card'] or '')} to {dealt['hand'].capitalize()} "
            f"(position {dealt['position']})"
        )
        for standing in (coup, *coup["corrections"][-1:])
        for dealt in standing["cards"]
    }


def _request_form(
    request: Request, session: Session, typed: dict[str, str], **values: Any
) -> Response:
    session.guard.permit("accounts")
    remedies = {name: one for name, one in _REMEDIES.items() if may_send(request, one.command)}
    coup = _replay(session, typed.get("coup")) if may_read(request, "coups") else None
    places, offered = _places(coup) if coup else {}, {}
    may_draw = bool(coup and GAMES[coup["game"]].fixed_draws) and "resettle" in remedies
    if coup:
        typed = {"shoe": f"{coup['table']}-{coup['shoe']}", **typed}
        if not GAMES[coup["game"]].fixed_draws and coup["shuffle"] != "physical":
            remedies.pop("resettle", None)
        if places and may_draw and typed.get("kind") == "resettle":
            offered = offered_cards(history_of(session.context), coup["coup"], max(places))
            typed = dict(zip(_NEXT_CARDS, offered.values(), strict=False)) | typed
    return render(
        request,
        "correction_new.html",
        typed=typed,
        remedies=remedies,
        kind=typed.get("kind") if typed.get("kind") in remedies else None,
        coup=coup,
        places={str(position): text for position, text in places.items()},
        offered=offered,
        may_draw=may_draw,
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
        if "next_card_2" in form and "next_card" not in form:
            raise BadInput("bad_request", "give the next card as well as the one after that")
        drawn = [form[name] for name in _NEXT_CARDS if name in form]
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
    is_guest = (file["reverses"] or "").startswith("cage.G")  # A table may be named G1 too.
    if is_guest or CUSTOMER_ID.fullmatch(file["subject"]):
        return "customer"
    return ("table", "shoe", "coup")[file["subject"].count("-")]


def _is_undoable(file: CorrectionFile) -> bool:
    """Whether it is of a kind that can be undone."""
    return file["action"] in (*_REMEDIES, FORFEIT) and file["action"] != "undo"


def _transfers_address(file: CorrectionFile, about: str) -> str:
    """A correction's own transfers, or the part of the ledger that holds a command's."""
    if file["transfers"]:
        return f"/corrections/{file['correction']}/transfers"
    filters = {about: file["subject"]} if about in ("table", "customer") else {}
    kinds = "fill,credit" if file["undoes"] else REQUEST_KINDS.get(file["action"])
    return address("/reports/ledger", kind=kinds, **filters)


def _correction_page(
    request: Request, session: Session, correction: str, **values: Any
) -> Response:
    file = session.correction(correction)
    about, waiting = _about(file), WAITING_COMMANDS.get(file["action"])
    only_coup = file["dispute_coups"][0] if len(file["dispute_coups"]) == 1 else None
    return render(
        request,
        "correction.html",
        file=file,
        coup=_replay(session, file["subject"] if about == "coup" else only_coup),
        headline=headline,
        about=about,
        transfers=_transfers_address(file, about),
        is_command=waiting is not None,
        is_personal=bool(waiting and waiting.is_personal),
        may_approve=bool(request.state.roles & approvers_of(file["action"])),
        staff=staff_names(request, session),
        may_act=may_send(request, c.Approve) and file["status"] == "pending",
        is_undoable=_is_undoable(file),
        may_undo=may_send(request, c.RequestUndo),
        is_own=file["requested_by"] == session.name,
        **{"typed": {}, **values},
    )


@router.get("/corrections/{correction}")
def show_correction(request: Request, session: SignedIn, correction: CorrectionId) -> Response:
    return _correction_page(request, session, correction)


@router.get("/corrections/{correction}/transfers")
def list_transfers(
    request: Request,
    session: SignedIn,
    correction: CorrectionId,
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    file, end = session.correction(correction), page * _TRANSFERS_A_PAGE
    return render(
        request,
        "correction_transfers.html",
        file=file,
        transfers=file["transfers"][end - _TRANSFERS_A_PAGE : end],
        later=page + 1 if file["transfers"][end:] else None,
    )


@router.post("/corrections/{correction}/{verdict}")
def give_verdict(
    request: Request,
    session: SignedIn,
    form: Posted,
    correction: CorrectionId,
    verdict: Literal["approve", "reject"],
) -> Response:
    try:
        if verdict == "approve":
            send(session, c.Approve, form, correction=correction, debt=form.get("debt_shown"))
        else:
            send(session, c.Reject, form, correction=correction)
    except CroupierError as error:
        return _correction_page(request, session, correction, typed=form, **refusal(error))
    return go_to(f"/corrections/{correction}")
