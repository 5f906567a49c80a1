"""Signing in and out."""

import json
import re
import secrets
from math import ceil
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from ...application import BadToken, Denied, Session
from ...application.auth.throttle import Throttle
from ...application.auth.tokens import claim_of
from ...application.simulation.demo import tokens_file
from ..service.secrecy import hide_request, is_casework
from .addresses import is_download, own_address, page_of
from .forms import Posted, read_form, texts_of
from .pages import DOWNLOAD_COOKIE, VISIT_COOKIE, go_to, render, service_of, set_cookie

router = APIRouter()

#: From one address. Only bad tokens are turned away, so they lock nobody out.
FAILURES_A_MINUTE = 10
#: For one member of staff.
SIGN_INS_A_MINUTE = 120

FORM_COOKIE = "croupier_form"
_LOOPBACK = re.compile(r"(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?")
_PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_DEMO_ROLES = {
    "compliance": "Sees everything, with alerts. Start here.",
    "supervisor": "Handles disputes, and asks for corrections.",
    "auditor": "Reads the record, without customers' names.",
    "second_auditor": "Signs a gaming day that the auditor has prepared.",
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


def sign_in_page(
    request: Request, after: str, status: int = 200, template: str = "sign_in.html", **values: Any
) -> Response:
    csrf = request.cookies.get(FORM_COOKIE, "")
    if not re.fullmatch("[0-9a-f]{64}", csrf):
        csrf = secrets.token_hex(32)
    tokens = _demo_tokens(request)
    values["demo"] = {role: meaning for role, meaning in _DEMO_ROLES.items() if role in tokens}
    values["has_provider"] = service_of(request).provider is not None
    page = render(request, template, status, csrf=csrf, after=after, **values)
    return set_cookie(request, page, FORM_COOKIE, csrf)


def _too_many(request: Request, after: str, seconds: float, message: str) -> Response:
    problem = {"code": "too_many_requests", "message": message}
    page = sign_in_page(request, after, 429, problem=problem)
    page.headers["Retry-After"] = str(max(1, ceil(seconds)))
    return page


def full_name_of(request: Request, staff: str) -> str:
    return service_of(request).context.texts.staff_names().get(staff, staff)


def enter(request: Request, session: Session, after: str) -> Response:
    """Begin the visit, and go to the page that was wanted."""
    request.state.session, after = session, own_address(after)
    request.app.state.sign_ins.admit(session.name)
    cookie = request.app.state.visits.begin(
        session,
        full_name_of(request, session.name),
        request.cookies.get(VISIT_COOKIE, ""),
        casework=is_casework(after),
    )
    if not is_download(request, after):
        return set_cookie(request, go_to(after), VISIT_COOKIE, cookie)
    # Sent straight to a file, a browser would save it and go on showing the sign-in page.
    response = set_cookie(request, go_to(page_of(request, after)), VISIT_COOKIE, cookie)
    return set_cookie(request, response, DOWNLOAD_COOKIE, quote(after, safe=""))


@router.get("/sign-in")
def show_sign_in(request: Request) -> Response:
    return sign_in_page(request, request.query_params.get("next", "/"))


async def _form(request: Request) -> dict[str, str]:
    return texts_of(await read_form(request, request.cookies.get(FORM_COOKIE, ""), 16 * 1024))


SignInForm = Annotated[dict[str, str], Depends(_form)]


@router.post("/sign-in")
def sign_in(request: Request, form: SignInForm) -> Response:
    after = own_address(form.get("next", "/"))
    if is_casework(after):
        hide_request()
    failures: Throttle = request.app.state.failures
    sign_ins: Throttle = request.app.state.sign_ins
    source = request.client.host if request.client else ""

    def refuse(code: str, message: str) -> Response:
        if failures.admit(source):
            return sign_in_page(request, after, 403, problem={"code": code, "message": message})
        message += " Many bad tokens have come from this address. A good one still signs in."
        return _too_many(request, after, failures.wait(source), message)

    token = _demo_tokens(request).get(form["role"], "") if "role" in form else form.get("token", "")
    try:
        holder = claim_of(token).holder
        if not holder.startswith("S"):
            return refuse("staff_only", "The console is for staff. That is a customer's token.")
        if wait := ceil(sign_ins.wait(holder)):
            return _too_many(request, after, wait, f"Too many sign-ins. Wait {wait} seconds.")
        casino = service_of(request).casino
        if is_casework(after):
            session = Session(casino.context, casino.writer, casino.casework(token).guard.claim)
        else:
            session = casino.sign_in(token)
    except Denied as error:
        problem = {"code": error.code, "message": "That page is for compliance alone."}
        return sign_in_page(request, "/", 403, problem=problem)
    except BadToken as error:
        return refuse(error.code, "That token is unknown, expired or revoked.")
    return enter(request, session, after)


@router.post("/sign-out")
def sign_out(request: Request, form: Posted) -> Response:
    request.app.state.visits.end(request.cookies[VISIT_COOKIE])
    request.app.state.uploads.forget(request.state.visit)
    return set_cookie(request, go_to("/sign-in"), VISIT_COOKIE, "")
