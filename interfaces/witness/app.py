"""C2SP's ``tlog-witness`` protocol over HTTP."""

import asyncio
import logging
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.concurrency import run_in_threadpool
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect

from ...application import CroupierError, Unavailable
from ...application.witness.cosigning import WrongOldSize
from ...application.witness.submission import MOST_BYTES
from ...application.witness.witness import Witness
from ..service.logs import log

#: How long a sender has to finish a request's body.
BODY_SECONDS = 10

_STATUSES = {
    "unknown_signer": HTTPStatus.FORBIDDEN,
    "bad_signature": HTTPStatus.FORBIDDEN,
    "unknown_origin": HTTPStatus.NOT_FOUND,
    "too_large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "inconsistent": HTTPStatus.UNPROCESSABLE_ENTITY,
}


def make_app(witness: Witness) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BYTES)

    @app.post("/add-checkpoint")
    async def add_checkpoint(request: Request) -> Response:
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await request.body()
        except (TimeoutError, ClientDisconnect):
            text = f"too_slow: send the whole request within {BODY_SECONDS} seconds\n"
            return PlainTextResponse(text, HTTPStatus.REQUEST_TIMEOUT, {"Connection": "close"})
        return PlainTextResponse(await run_in_threadpool(witness.add_checkpoint, body))

    @app.get("/healthz")
    def healthz() -> Response:
        witness.require_database()
        return JSONResponse({"status": "ok"})

    @app.exception_handler(CroupierError)
    async def refuse(request: Request, error: CroupierError) -> Response:
        if isinstance(error, WrongOldSize):
            # As a header, since Starlette would add a charset to a media type of text.
            headers = {"Content-Type": "text/x.tlog.size"}
            return Response(f"{error.size}\n", HTTPStatus.CONFLICT, headers)
        if isinstance(error, Unavailable):
            log(error.message, logging.ERROR, code=error.code)
            text = f"{error.code}: the witness cannot use its database\n"
            return PlainTextResponse(text, HTTPStatus.SERVICE_UNAVAILABLE)
        if error.code == "inconsistent":
            log(f"Refused: {error.message}", logging.WARNING, code=error.code)
        return PlainTextResponse(f"{error}\n", _STATUSES.get(error.code, HTTPStatus.BAD_REQUEST))

    return app
