"""What every page needs: who is signed in, and a way to render.

A template also gets ``venue`` (the charter), ``visit``, ``roles``, ``may_read(kind)``,
``address(path, **query)``, and the filters of wording.py.
"""

import re
import secrets
from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ...application import BadToken, Session
from ...application.auth.permissions import READING
from ..service.service import Service
from .visits import Visit, Visits
from .wording import FILTERS, address

VISIT_COOKIE = "croupier_visit"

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
    """The token and its roles are checked afresh, so revoking it ends the visit."""
    state = request.state
    if not hasattr(state, "visit"):
        state.visit, state.roles = None, frozenset()
        visits: Visits = request.app.state.visits
        cookie = request.cookies.get(VISIT_COOKIE, "")
        if visit := visits.find(cookie):
            try:
                state.roles = visit.session.guard.actor().roles
                state.visit, state.session = visit, visit.session
            except BadToken:
                visits.end(cookie)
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


def render(request: Request, template: str, /, status_code: int = 200, **values: Any) -> Response:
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
    return HTMLResponse(page, status_code)


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def query_of(request: Request) -> dict[str, str]:
    """The parameters that were filled in: a form sends its empty boxes too."""
    return filled_in(request.query_params)


def filled_in(boxes: Mapping[str, str]) -> dict[str, str]:
    """An amount may be typed as the pages show it. ``1,250`` could mean two things, and may not."""
    typed = {name: text.strip() for name, text in boxes.items() if text.strip()}
    for name in ("amount", "threshold"):
        if re.fullmatch(r"-?[0-9]{1,3}(,[0-9]{3})+\.[0-9]+", typed.get(name, "")):
            typed[name] = typed[name].replace(",", "")
    return typed
