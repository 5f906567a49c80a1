"""The console's web application."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from ...application import CroupierError
from ...application.throttle import Throttle
from ..service.service import Service
from . import coup_page, rotation_page, shoe_page, sign_in
from .errors import error_page
from .visits import Visits

_PAGES = (sign_in, coup_page, shoe_page, rotation_page)


def console_app(service: Service) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.service, app.state.visits = service, Visits()
    app.state.failures = Throttle(sign_in.FAILURES_A_MINUTE, 60)
    app.state.sign_ins = Throttle(sign_in.SIGN_INS_A_MINUTE, 60)
    for module in _PAGES:
        app.include_router(module.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    for kind in (CroupierError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, error_page)
    return app
