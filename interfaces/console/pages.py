"""What every page needs: who is signed in, and a way to render.

A template also gets ``venue`` (the charter), ``visit``, ``roles``, ``may_read(kind)``,
``address(path, **query)``, and the filters of wording.py.
"""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ...application import BadToken, Session
from ...application.auth.permissions import READING
from ..service.secrecy import is_casework
from ..service.service import Service
from .addresses import is_download, own_address
from .visits import Visit, Visits
from .wording import FILTERS, address

VISIT_COOKIE = "croupier_visit"
#: The address of a file that somebody asked for before signing in. The next page fetches it.
DOWNLOAD_COOKIE = "croupier_download"

_NOT_SENT = {
    "code": "not_sent",
    "message": "Your sign-in had ended, so this form was not sent. Check it, and send it again.",
    "uncertain": False,
}

templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(FILTERS)
templates.globals.update(address=address, new_key=lambda: secrets.token_hex(16))


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


def visit_of(request: Request) -> Visit | None:
    """The token or identity is checked afresh, so revoking or unlinking it ends the visit."""
    state = request.state
    if not hasattr(state, "visit"):
        state.visit, state.roles = None, frozenset()
        visits: Visits = request.app.state.visits
        path, cookie = request.scope["path"], request.cookies.get(VISIT_COOKIE, "")
        # Neither signing in or out nor a missing icon is a use of the venue's pages.
        is_page = "route" in request.scope and not path.startswith(
            ("/sign-in", "/sign-out", "/static")
        )
        if visit := visits.find(cookie, casework=is_casework(path), copy=is_page):
            with suppress(BadToken):
                state.roles = visit.session.guard.actor().roles
                state.visit, state.session = visit, visit.session
    found: Visit | None = state.visit
    return found


def signed_in(request: Request) -> Session:
    if visit := visit_of(request):
        return visit.session
    raise BadToken("not_signed_in", "sign in first")


SignedIn = Annotated[Session, Depends(signed_in)]
Served = Annotated[Service, Depends(service_of)]


def may_read(request: Request, reading: str) -> bool:
    """For choosing what to offer. The application checks again when it is asked."""
    return bool(visit_of(request) and request.state.roles & READING[reading][1])


def _draft(request: Request) -> dict[str, str] | None:
    """What this person had typed on this page before they had to sign in again."""
    visit = visit_of(request)
    draft = visit.draft if visit and request.method == "GET" else None
    return draft.typed if draft and draft.path == request.scope["path"] else None


def render(request: Request, template: str, /, status_code: int = 200, **values: Any) -> Response:
    if status_code == 200 and _draft(request) is not None:
        # In place of the page's own starting values, or a box that was emptied would be full again.
        values["typed"] = query_of(request)
        values.setdefault("problem", _NOT_SENT)
        cookie, casework = request.cookies[VISIT_COOKIE], is_casework(request.scope["path"])
        request.app.state.visits.set_draft(cookie, None, casework=casework)
    page = templates.get_template(template).render(
        {
            "path": request.scope["path"],
            "venue": service_of(request).context.charter,
            "visit": visit_of(request),
            "roles": request.state.roles,
            "may_read": lambda reading: may_read(request, reading),
            **values,
        }
    )
    response = HTMLResponse(page, status_code)
    if DOWNLOAD_COOKIE in request.cookies and visit_of(request):
        wanted = own_address(unquote(request.cookies[DOWNLOAD_COOKIE]))
        if status_code == 200 and is_download(request, wanted):
            response.headers["Refresh"] = f"0; url={wanted}"
        set_cookie(request, response, DOWNLOAD_COOKIE, "")
    return response


def set_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    """An empty value deletes the cookie."""
    secure = not service_of(request).options.local or request.scope["scheme"] == "https"
    age = None if value else 0
    response.set_cookie(name, value, age, secure=secure, httponly=True, samesite="lax")
    return response


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def query_of(request: Request) -> dict[str, str]:
    """The parameters that were filled in: a form sends its empty boxes too."""
    return filled_in(request.query_params) | (_draft(request) or {})


def filled_in(boxes: Mapping[str, str]) -> dict[str, str]:
    return {name: text.strip() for name, text in boxes.items() if text.strip()}
