"""The exclusion register, and the likely matches that wait for compliance."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, Session
from ...application import commands as c
from ...application.exclusion.fields import EntryId
from .acting import may_send, send, staff_names
from .errors import refusal
from .forms import Posted
from .pages import Served, SignedIn, go_to, query_of, render

router = APIRouter()

PAGE_ENTRIES, PAGE_MATCHES = 50, 20


@router.get("/exclusions")
def list_entries(request: Request, session: SignedIn, service: Served) -> Response:
    typed = query_of(request)
    status = typed.get("status", "all")
    with service.heavy():
        found = session.exclusions(
            typed.get("query", ""),
            status=None if status == "all" else status,
            after=typed.get("after"),
            limit=PAGE_ENTRIES + 1,
        )
    return render(
        request,
        "exclusions.html",
        typed=typed,
        status=status,
        entries=found[:PAGE_ENTRIES],
        after=found[PAGE_ENTRIES - 1]["entry"] if len(found) > PAGE_ENTRIES else None,
    )


@router.get("/exclusions/{entry}")
def show_entry(request: Request, session: SignedIn, entry: EntryId) -> Response:
    file = session.exclusion(entry)
    return render(
        request,
        "exclusion.html",
        file=file,
        waiting=session.corrections(subject=entry, status="pending"),
        staff=staff_names(request, session),
    )


def _matches_page(request: Request, session: Session, **values: Any) -> Response:
    matches, customer = session.likely_matches(), query_of(request).get("customer")
    matches = [one for one in matches if customer in (None, one["customer"])]
    return render(
        request,
        "matches.html",
        matches=matches[:PAGE_MATCHES],
        more=max(0, len(matches) - PAGE_MATCHES),
        may_decide=may_send(request, c.DecideMatch),
        **{"typed": {}, **values},
    )


@router.get("/matches")
def list_matches(request: Request, session: SignedIn) -> Response:
    return _matches_page(request, session)


@router.post("/matches")
def decide_match(request: Request, session: SignedIn, form: Posted) -> Response:
    try:
        account = send(session, c.DecideMatch, form)
    except CroupierError as error:
        return _matches_page(request, session, typed=form, **refusal(error))
    return go_to(f"/customers/{account['customer']}")
