"""Which members of staff can sign in through the identity provider, and linking them."""

from typing import Any, Literal

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, Session
from ...application import commands as c
from .acting import may_send, send
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, render, service_of

router = APIRouter()


def _page(request: Request, session: Session, **values: Any) -> Response:
    service, links = service_of(request), session.provider_links()
    members = [{**one, "link": links[one["staff"]]["link"]} for one in session.staff()]
    return render(
        request,
        "identities.html",
        members=members,
        issuer=service.provider.issuer if service.provider else None,
        is_required=service.needs_provider(),
        may_act=may_send(request, c.LinkIdentity),
        **{"typed": {}, **values},
    )


@router.get("/identities")
def list_identities(request: Request, session: SignedIn) -> Response:
    return _page(request, session)


@router.post("/identities/{change}")
def link_or_unlink(
    request: Request, session: SignedIn, form: Posted, change: Literal["link", "unlink"]
) -> Response:
    try:
        send(session, c.LinkIdentity if change == "link" else c.UnlinkIdentity, form)
    except CroupierError as error:
        return _page(request, session, typed=form, **refusal(error))
    return go_to("/identities")
