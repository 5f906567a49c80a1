"""Signing in and out."""

import json
import re
import secrets
from math import ceil
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response

from ...application import BadToken
from ...application.auth.throttle import Throttle
from ...application.auth.tokens import claim_of
from ...application.simulation.demo import tokens_file
from .forms import Posted, read_form, texts_of
from .pages import VISIT_COOKIE, go_to, render, service_of

router = APIRouter()

FAILURES_A_MINUTE, SIGN_INS_A_MINUTE = 10, 120

_FORM_COOKIE = "croupier_form"
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?")
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_OWN_PAGE = re.compile(r"/(?!/)[A-Za-z0-9/._~%?&=:+,-]{0,2000}")
_DEMO_ROLES = {
    "compliance": "Sees everything, with alerts. Start here.",
    "supervisor": "Handles disputes, and asks for corrections.",
    "auditor": "Reads the record, without customers' names.",
    "cashier": "Statements and the cash log.",
    "administrator": "Changes of staff, and the record of access.",
    "dealer": "Works through the API, and has little to see here.",
}


def _demo_tokens(request: Request) -> dict[str, str]:
    """Only for someone at the machine. The Host check stops DNS rebinding."""
    service = service_of(request)
    if (
        not service.context.charter.simulation
        or not service.options.local
        or not _LOOPBACK.fullmatch(request.headers.get("host", ""))
        or any(header in request.headers for header in _PROXIED)
    ):
        return {}
    try:
        return dict(json.loads(tokens_file(service.context).read_bytes()))
    except (OSError, ValueError):
        return {}


def _set_cookie(request: Request, response: Response, name: str, value: str) -> Response:
    secure = not service_of(request).options.local or request.scope["scheme"] == "https"
    age = None if value else 0
    response.set_cookie(name, value, age, secure=secure, httponly=True, samesite="lax")
    return response


def _page(request: Request, after: str, status: int = 200, **values: Any) -> Response:
    csrf = request.cookies.get(_FORM_COOKIE, "")
    if not re.fullmatch("[0-9a-f]{64}", csrf):
        csrf = secrets.token_hex(32)
    tokens = _demo_tokens(request)
    demo = {role: meaning for role, meaning in _DEMO_ROLES.items() if role in tokens}
    page = render(request, "sign_in.html", status, csrf=csrf, after=after, demo=demo, **values)
    return _set_cookie(request, page, _FORM_COOKIE, csrf)


@router.get("/sign-in")
def sign_in_page(request: Request) -> Response:
    return _page(request, request.query_params.get("next", "/"))


async def _form(request: Request) -> dict[str, str]:
    return texts_of(await read_form(request, request.cookies.get(_FORM_COOKIE, ""), 16 * 1024))


@router.post("/sign-in")
def sign_in(request: Request, form: Annotated[dict[str, str], Depends(_form)]) -> Response:
    service, state = service_of(request), request.app.state
    after = form["next"] if _OWN_PAGE.fullmatch(form.get("next", "")) else "/"
    failures: Throttle = state.failures
    sign_ins: Throttle = state.sign_ins
    source = request.client.host if request.client else ""

    def refuse(status: int, code: str, message: str) -> Response:
        return _page(request, after, status, problem={"code": code, "message": message})

    if wait := ceil(failures.wait(source) or sign_ins.wait(source)):
        page = refuse(429, "too_many_requests", f"Too many attempts. Wait {wait} seconds.")
        page.headers["Retry-After"] = str(wait)
        return page
    sign_ins.admit(source)
    token = _demo_tokens(request).get(form["role"], "") if "role" in form else form.get("token", "")
    try:
        if not claim_of(token).holder.startswith("S"):
            failures.admit(source)
            return refuse(
                403, "staff_only", "The console is for staff. That is a customer's token."
            )
        session = service.casino.sign_in(token)
    except BadToken as error:
        failures.admit(source)
        return refuse(403, error.code, "That token is unknown, expired or revoked.")
    request.state.session = session
    state.visits.end(request.cookies.get(VISIT_COOKIE, ""))
    full_name = service.context.texts.staff_names().get(session.name, session.name)
    return _set_cookie(request, go_to(after), VISIT_COOKIE, state.visits.begin(session, full_name))


@router.post("/sign-out")
def sign_out(request: Request, form: Posted) -> Response:
    request.app.state.visits.end(request.cookies[VISIT_COOKIE])
    request.app.state.uploads.forget(request.state.visit)
    return _set_cookie(request, go_to("/sign-in"), VISIT_COOKIE, "")
