"""Errors as RFC 9457 problems, each with a stable code."""

import json
import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from ...application import (
    BadInput,
    BadToken,
    CroupierError,
    DamagedLog,
    Denied,
    NotFound,
    Overloaded,
    Refusal,
    Unavailable,
)
from ...application.casework.erasure import ErasureWaits
from ..service.logs import log
from ..service.secrecy import hide_request

MEDIA_TYPE = "application/problem+json"

_STATUSES: tuple[tuple[type[CroupierError], int], ...] = (
    (BadToken, 401),
    (Denied, 403),
    (NotFound, 404),
    (Refusal, 409),
    (BadInput, 422),
    (Unavailable, 503),
    (DamagedLog, 500),
)
_CODES = {400: "bad_request", 404: "no_such_route", 405: "wrong_method", 413: "too_large"}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}
    headers = {**_HEADERS.get(status, {}), **(headers or {})}
    return Response(json.dumps(body), status, headers, MEDIA_TYPE)


def status_of(error: CroupierError) -> int:
    return next((status for kind, status in _STATUSES if isinstance(error, kind)), 500)


def outward_message(error: CroupierError) -> str:
    """The cause of an outage can name hosts and paths, so only the log gets it."""
    if isinstance(error, ErasureWaits):
        hide_request()
    if not isinstance(error, Unavailable) or isinstance(error, Overloaded):
        return error.message
    log("unavailable", logging.ERROR, code=error.code, cause=error.message)
    return "the service cannot do this now, and its log says why; send the same request again"


def problem_of(error: CroupierError) -> Response:
    return problem(status_of(error), error.code, outward_message(error))


async def answer_error(request: Request, error: Exception) -> Response:
    if isinstance(error, CroupierError):
        return problem_of(error)
    if isinstance(error, RequestValidationError):
        causes = (
            f"{'.'.join(str(part)[:40] for part in cause['loc'])}: {cause['msg']}"
            for cause in error.errors()[:5]
        )
        return problem(422, "bad_request", "; ".join(causes))
    if isinstance(error, HTTPException):
        code = _CODES.get(error.status_code, "bad_request")
        return problem(error.status_code, code, error.detail, error.headers)
    raise error
