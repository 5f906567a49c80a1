"""Putting the API's routes, gate and errors on a web application."""

import warnings

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from ...application import BadInput, BadToken, CroupierError
from ..service.service import Service
from . import (
    casework,
    commands,
    customer_file,
    day_book,
    day_packs,
    days,
    disputes,
    exclusions,
    guests,
    markers,
    record,
    reports,
    tables,
)
from .description import describe
from .gate import Gate, is_api
from .problems import answer_error, problem_of


def add_api(app: FastAPI, service: Service, elsewhere: ASGIApp) -> None:
    """``elsewhere`` answers for every address outside /v1 that the application has no route for."""
    # FastAPI silences this itself, but not for models that are built on first use.
    warnings.filterwarnings("ignore", "The 'alias' attribute with value '(query|command)'")
    api = APIRouter(prefix="/v1", generate_unique_id_function=lambda route: route.name)
    # Routes are tried in order, so the busiest come first.
    for module in (
        commands,
        tables,
        exclusions,
        record,
        customer_file,
        guests,
        markers,
        disputes,
        days,
        day_book,
        day_packs,
        reports,
        casework,
        *casework.READERS,
    ):
        api.include_router(module.router)
    app.include_router(api)
    for kind in (CroupierError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _failed)
    app.add_middleware(Gate, service=service)
    app.openapi = lambda: describe(app)  # type: ignore[method-assign]

    async def unrouted(scope: Scope, receive: Receive, send: Send) -> None:
        await (app.router.not_found if is_api(scope["path"]) else elsewhere)(scope, receive, send)

    app.router.default = unrouted


async def _failed(request: Request, error: Exception) -> Response:
    """A command that never reached the writer has not had its token checked afresh."""
    session = getattr(request.state, "session", None)
    if session and isinstance(error, BadInput | RequestValidationError | HTTPException):
        try:
            await run_in_threadpool(session.guard.actor)
        except BadToken as revoked:
            return problem_of(revoked)
    return await answer_error(request, error)
