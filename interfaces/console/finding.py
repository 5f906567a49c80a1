"""Finding a coup or a customer, and taking a coup's evidence."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import BadInput, NotFound, Session
from ...application.fields import CoupId
from ...application.queries.filters import CoupFilters
from ...application.replay.standing import as_it_stands
from ...application.replies.accounts import CustomerIdentity
from ..api.downloads import attachment, coups_file
from .errors import refusal
from .pages import Served, SignedIn, go_to, may_read, query_of, render
from .typed_amounts import with_amounts_read
from .wording import PATRON_ID

router = APIRouter()

PAGE_COUPS, MOST_NAMESAKES = 50, 24
_TICKS = {"banco_call": "A banco call", "cut_stake": "A cut stake", "refused_bet": "A refused bet"}
_FILTERS = ("table", "day", "at", "margin", "amount", "status", "shoe", "game", "cursor", *_TICKS)
_MARGINS = {"2": "2 minutes", "30": "30 minutes", "120": "2 hours"}


def _customers_named(request: Request, session: Session, name: str) -> list[CustomerIdentity]:
    if not may_read(request, "identities"):
        raise BadInput("forbidden", "your role does not look up names; give an id, such as C12")
    found = session.customers(name[:200], limit=MOST_NAMESAKES + 1)
    if not found:
        raise NotFound("unknown_customer", "no customer has that name; try a part of it")
    return found


def _filters(session: Session, typed: dict[str, str]) -> dict[str, Any]:
    given = {name: typed[name] for name in _FILTERS if name in typed}
    return with_amounts_read(CoupFilters, given, session.context.money)


def _search(request: Request, session: Session, typed: dict[str, str]) -> dict[str, Any]:
    filters = _filters(session, typed)
    customer, person = typed.get("customer"), None
    if customer and not PATRON_ID.fullmatch(customer):
        person, *others = _customers_named(request, session, customer)
        if others:
            return {"namesakes": [person, *others], "most": MOST_NAMESAKES}
        customer = person["customer"]
    # Around a time the coups read best in the order played; otherwise the latest matter most.
    newest_first = not ("at" in typed and "day" in typed)
    coups = list(
        session.coups(**filters, customer=customer, newest_first=newest_first, limit=PAGE_COUPS + 1)
    )
    return {
        "coups": [as_it_stands(coup) for coup in coups[:PAGE_COUPS]],
        "after": coups[PAGE_COUPS - 1]["event"] if len(coups) > PAGE_COUPS else None,
        "customer": customer and customer.upper(),
        "person": person,
        "newest_first": newest_first,
    }


@router.get("/coups")
def find_coups(request: Request, session: SignedIn, service: Served) -> Response:
    session.guard.permit("coups")
    typed = query_of(request)
    try:
        with service.heavy():
            found = _search(request, session, typed)
    except BadInput as error:
        found = refusal(error)
    typed.pop("cursor", None)
    tables = {name: name for name in session.tables()}
    return render(
        request, "coups.html", typed=typed, tables=tables, margins=_MARGINS, ticks=_TICKS, **found
    )


@router.get("/coups/file")
def download_coups(request: Request, session: SignedIn, service: Served) -> Response:
    typed = query_of(request)
    filters: dict[str, Any] = _filters(session, typed) | {"customer": typed.get("customer")}
    return coups_file(service, session, CoupFilters(**filters))


@router.get("/coups/{coup}/evidence")
def download_evidence(session: SignedIn, service: Served, coup: CoupId) -> Response:
    with service.heavy():
        pack = session.evidence(coup)
    return Response(pack, media_type="application/zip", headers=attachment(f"{coup}.zip"))


@router.get("/customers")
def find_customers(request: Request, session: SignedIn) -> Response:
    session.guard.permit("accounts")
    typed, found = query_of(request), dict[str, Any]()
    if name := typed.get("customer"):
        if PATRON_ID.fullmatch(name):
            return go_to(f"/customers/{name.upper()}")
        try:
            found = {"namesakes": _customers_named(request, session, name), "most": MOST_NAMESAKES}
        except BadInput as error:
            found = refusal(error)
    return render(request, "customers.html", typed=typed, **found)
