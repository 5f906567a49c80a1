"""Errors as pages."""

from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from ...application import BadToken, CroupierError, Unavailable
from ...infrastructure.errors import DamagedLog
from ..api.problems import outward_message, status_of
from ..service.secrecy import is_casework
from .addresses import page_with_the_form
from .forms import typed_into
from .pages import VISIT_COOKIE, go_to, render, visit_of
from .visits import Draft, Visits
from .wording import address, sentence

_HEADINGS = {
    403: "That is not open to you",
    404: "Not found",
    409: "The rules do not allow that",
    413: "That is too large",
    500: "Something went wrong",
    503: "Please try again shortly",
}
_HTTP = {
    404: ("no_such_page", "there is no page at this address"),
    405: ("wrong_method", "this address is not used that way"),
    413: ("too_large", ""),
}


def refusal(error: CroupierError) -> dict[str, Any]:
    """The values with which a page shows an error above its own form."""
    if isinstance(error, BadToken):
        raise error
    problem = {
        "code": error.code,
        "message": sentence(outward_message(error)),
        # The command may have been carried out after all, so the form must keep its key.
        "uncertain": isinstance(error, Unavailable),
    }
    return {"status_code": status_of(error), "problem": problem}


async def ask_to_sign_in(request: Request, error: Exception) -> Response:
    """The person comes back afterwards to the page that they wanted, or to their form."""
    if request.method == "POST":
        back = page_with_the_form(request)
        with suppress(CroupierError, HTTPException):  # A form that cannot be read is not kept.
            await _keep_draft(request, back)
    else:
        back = request.scope["raw_path"].decode("ascii", "ignore")
        if query := request.scope["query_string"].decode("ascii", "ignore"):
            back += f"?{query}"
    is_leaving = request.scope["path"] == "/sign-out"
    return go_to(address("/sign-in", next=None if back == "/" or is_leaving else back))


async def _keep_draft(request: Request, page: str) -> None:
    """Only for a browser that was signed in, so that a stranger can store nothing."""
    visits: Visits = request.app.state.visits
    cookie = request.cookies.get(VISIT_COOKIE, "")
    if csrf := await run_in_threadpool(visits.csrf_of, cookie):
        form = await typed_into(request, csrf)
        typed = {name: text for name, text in form.items() if name not in ("csrf", "key")}
        if request.scope["path"] == "/sign-out":
            await run_in_threadpool(visits.end, cookie)
        else:
            draft = Draft(path=page.partition("?")[0], typed=typed)
            casework = is_casework(page) or is_casework(request.scope["path"])
            await run_in_threadpool(visits.set_draft, cookie, draft, casework=casework)


def error_page(request: Request, error: Exception) -> Response:
    headers = {}
    if isinstance(error, CroupierError):
        status, code, message = status_of(error), error.code, outward_message(error)
    elif isinstance(error, HTTPException):
        status, headers = error.status_code, dict(error.headers or {})
        code, message = _HTTP.get(status, ("bad_request", ""))
        message = message or error.detail
    elif isinstance(error, RequestValidationError):
        names = sorted({str(cause["loc"][-1])[:40] for cause in error.errors()})
        status, code, message = 422, "bad_request", f"the address has a bad {' and '.join(names)}"
    else:
        # It is raised again after this answer, and logged by service/envelope.py.
        status, code, message = 500, "internal_error", "Croupier failed, and has logged where"
    try:
        visit_of(request)
    except CroupierError:
        request.state.visit = None  # The database is unavailable, so show nobody as signed in.
    heading = _HEADINGS.get(status, "That could not be understood")
    if isinstance(error, DamagedLog):  # The console has not failed: it has found something.
        status, heading = 409, "The record is damaged"
    page = render(request, "error.html", status, heading=heading, code=code, why=sentence(message))
    page.headers.update(headers)
    return page
