"""Before any route under /v1: the token, then the limits."""

import asyncio
from collections import Counter
from collections.abc import Callable
from http import HTTPStatus
from math import ceil
from typing import Annotated

from cachetools import LRUCache
from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...application import BadToken, CroupierError, Overloaded, Session
from ...application.auth.throttle import Throttle
from ...application.auth.tokens import claim_of
from ...application.casework.session import Casework
from ..service.secrecy import is_casework
from ..service.service import Service
from .body_limit import BodyTooLarge, with_body_limit
from .problems import problem, problem_of

MAX_BODY_BYTES = 256 * 1024
_MOST_SESSIONS = 50_000
_RATE_SECONDS = 10
#: Of tokens that this process has not accepted yet, how many are checked at once, and may wait.
_CHECKS_AT_ONCE, _MOST_UNCHECKED = 16, 10_000


async def _caller(request: Request) -> Session:
    session: Session = request.state.session
    return session


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Caller = Annotated[Session, Depends(_caller)]
Served = Annotated[Service, Depends(_service)]


def is_api(path: str) -> bool:
    return path == "/v1" or path.startswith("/v1/")


class Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service
        self._limited_app = with_body_limit(app, MAX_BODY_BYTES)
        #: By the token's hash. A sign-in is recorded when a token is first seen here, and in
        #: the casework log when it is first seen at a route of casework.
        self._sessions: LRUCache[tuple[str, bool], Session | Casework] = LRUCache(_MOST_SESSIONS)
        self._reads = 0
        #: Requests whose token has yet to be checked, by the holder whom it names.
        self._unchecked: Counter[str] = Counter()
        self._checking = asyncio.Semaphore(_CHECKS_AT_ONCE)
        #: By the first letter of the holder's id: staff or customer.
        self._rates = {
            "S": Throttle(service.options.staff_rate, _RATE_SECONDS),
            "C": Throttle(service.options.customer_rate, _RATE_SECONDS),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not is_api(scope["path"]):
            await self._app(scope, receive, send)
            return
        headers, counted, digest = Headers(scope=scope), False, ""
        secret = is_casework(scope["path"])

        async def sending(message: Message) -> None:
            nonlocal counted
            self._reads, counted = self._reads - counted, False
            if message.get("status") == HTTPStatus.UNAUTHORIZED:
                self._sessions.pop((digest, secret), None)
            await send(message)

        try:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer":
                raise BadToken("no_token", "send the header Authorization: Bearer TOKEN")
            digest = claim_of(token).digest
            known = self._sessions.get((digest, secret))
            session = known or await self._sign_in(token, secret)
            # The writer checks a command's token itself, and the queue has its own limit.
            if secret or scope["method"] != "POST":
                if self._reads >= self._service.options.most_reads:
                    raise Overloaded("overloaded", "too many requests are waiting; try again")
                self._reads, counted = self._reads + 1, True
                if known and secret:
                    await run_in_threadpool(session.guard.permit, "casework")
                elif known:
                    await run_in_threadpool(session.guard.actor)
            scope["state"]["session"] = session
            answer = self._too_fast(session.name, digest) or self._limited_app
            await answer(scope, receive, sending)
        except BodyTooLarge:
            detail = f"a request's body is at most {MAX_BODY_BYTES:,} bytes"
            await problem(413, "too_large", detail)(scope, receive, sending)
        except CroupierError as error:
            await problem_of(error)(scope, receive, sending)
        finally:
            self._reads -= counted

    async def _sign_in(self, token: str, secret: bool) -> Session | Casework:
        """Unchecked tokens are counted apart, so that bad ones use up no colleague's room."""
        claim, unchecked = claim_of(token), self._unchecked
        is_full = unchecked[claim.holder] >= self._service.options.most_reads
        if is_full or unchecked.total() >= _MOST_UNCHECKED:
            raise Overloaded("overloaded", "too many tokens are waiting to be checked; try again")
        unchecked[claim.holder] += 1
        try:
            async with self._checking:
                casino, key = self._service.casino, (claim.digest, secret)
                enter: Callable[[str], Session | Casework]
                enter = casino.casework if secret else casino.sign_in
                if key not in self._sessions:
                    self._sessions[key] = await run_in_threadpool(enter, token)
                return self._sessions[key]
        finally:
            unchecked[claim.holder] -= 1
            if not unchecked[claim.holder]:
                del unchecked[claim.holder]

    def _too_fast(self, holder: str, digest: str) -> Response | None:
        rate = self._rates[holder[0]]
        if not rate.admit(digest):
            wait = {"Retry-After": str(max(1, ceil(rate.wait(digest))))}
            return problem(429, "too_many_requests", f"{holder} is sending too fast", wait)
        return None
