"""Every route of casework, with one for each of its commands."""

from collections.abc import Callable
from types import ModuleType

from fastapi import Response
from fastapi.responses import JSONResponse

from ...application.casework.catalogue import CASEWORK_COMMANDS
from ...application.casework.command import CaseworkCommand
from . import casework_cases, casework_log, casework_print, cash_reports
from .casework_routing import Officer, casework_router
from .commands import IdempotencyKey, operation_id

#: Add each module that has a ``router`` from ``casework_router``.
READERS: tuple[ModuleType, ...] = (casework_cases, casework_log, casework_print, cash_reports)

router = casework_router()


def _route(model: type[CaseworkCommand]) -> Callable[..., Response]:
    def send(command: model, key: IdempotencyKey, officer: Officer) -> Response:  # type: ignore[valid-type]
        return JSONResponse(officer.do(command, key))

    return send


for _name, _model in sorted(CASEWORK_COMMANDS.items()):
    router.add_api_route(
        f"/commands/{_name}",
        _route(_model),
        methods=["POST"],
        operation_id=operation_id(_name),
        summary=_model.__doc__,
        description="Roles: compliance.",
    )
