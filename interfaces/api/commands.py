"""A route for each command of the application, made from its model."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated

from fastapi import APIRouter, Header, Response
from fastapi.responses import JSONResponse

from ...application.commands import Command
from ...application.commands.catalogue import COMMANDS
from ...application.writing.writer import MAX_KEY_LENGTH
from .gate import Caller

router = APIRouter(prefix="/commands")

IdempotencyKey = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=MAX_KEY_LENGTH,
        description="The same key and request act once, and always get the same answer.",
    ),
]


def operation_id(command: str) -> str:
    return command.replace(".", "_").replace("-", "_")


def _route(model: type[Command]) -> Callable[..., Awaitable[Response]]:
    async def send(command: model, key: IdempotencyKey, caller: Caller) -> Response:  # type: ignore[valid-type]
        return JSONResponse(await asyncio.wrap_future(caller.submit(command, key)))

    return send


# Routes are tried in order, and nearly every request is about a coup.
for _name in sorted(COMMANDS, key=lambda name: (not name.startswith("coup."), name)):
    _model = COMMANDS[_name]
    router.add_api_route(
        f"/{_name}",
        _route(_model),
        methods=["POST"],
        operation_id=operation_id(_name),
        summary=_model.__doc__,
        description=f"Roles: {', '.join(sorted(_model.roles))}.",
        tags=[f"Commands: {_name.partition('.')[0]}"],
    )
