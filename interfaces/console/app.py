"""The console's web application."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import Receive, Scope, Send

from ...application import BadToken, CroupierError
from ...application.auth.throttle import Throttle
from ..service.service import Service
from . import (
    audit_pages,
    casework_cases,
    casework_log_page,
    casework_queue,
    casework_venue,
    cash_report_pages,
    command_forms,
    controls_page,
    corrections,
    count_pages,
    coup_page,
    customer_page,
    day_book,
    day_packs,
    day_pages,
    disputes,
    exclusion_pages,
    finding,
    guest_page,
    identities,
    import_pages,
    overview,
    provider_sign_in,
    reference,
    report_pages,
    rotation_page,
    shoe_page,
    sign_in,
    staff_page,
)
from .errors import ask_to_sign_in, error_page
from .uploads import Uploads
from .visits import Visits

_PAGES = (
    casework_log_page,
    cash_report_pages,
    *(provider_sign_in, identities, guest_page),
    *(sign_in, overview, finding, coup_page, shoe_page, rotation_page, customer_page),
    *(day_book, day_packs, day_pages, count_pages),
    *(disputes, corrections, report_pages, audit_pages, import_pages, reference),
    *(controls_page, staff_page, command_forms, exclusion_pages),
    *(casework_queue, casework_cases, casework_venue),
)


class _Console(FastAPI):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # This application replaces the API's in the scope, and /docs needs the API's document.
        scope["state"]["outer_app"] = scope["app"]
        await super().__call__(scope, receive, send)


def console_app(service: Service) -> FastAPI:
    app = _Console(openapi_url=None, redirect_slashes=False)
    app.state.service, app.state.uploads = service, Uploads()
    app.state.visits = Visits(service.casino)
    app.state.get_routes = [
        route
        for module in _PAGES
        for route in module.router.routes
        if isinstance(route, APIRoute) and "GET" in (route.methods or ())
    ]
    app.state.failures = Throttle(sign_in.FAILURES_A_MINUTE, 60)
    app.state.sign_ins = Throttle(sign_in.SIGN_INS_A_MINUTE, 60)
    for module in _PAGES:
        app.include_router(module.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    for kind in (CroupierError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, error_page)
    app.add_exception_handler(BadToken, ask_to_sign_in)
    return app
