"""What surrounds every request: a log line, safe headers, and an answer to any fault."""

from pathlib import Path
from time import monotonic

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..api.problems import problem
from .logs import log, log_fault
from .metrics import Metrics
from .secrecy import begin_request, hidden_fault_file

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_UNLOGGED = ("/healthz", "/readyz", "/metrics")


class Envelope:
    def __init__(self, app: ASGIApp, metrics: Metrics, fault_file: Path) -> None:
        self._app, self._metrics, self._fault_file = app, metrics, fault_file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        begin_request(scope, self._fault_file)
        began, answered = monotonic(), False
        state = scope.setdefault("state", {})

        async def sending(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered, headers = True, MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                self._log_request(
                    scope, message["status"], monotonic() - began, state.get("session")
                )
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except Exception as error:
            log_fault("request failed", error)
            if not answered:
                detail = "Croupier failed, and has logged where. Send a command again with its key"
                await problem(500, "internal_error", detail)(scope, receive, sending)

    def _log_request(self, scope: Scope, status: int, seconds: float, session: object) -> None:
        if scope["path"] in _UNLOGGED or hidden_fault_file():
            return
        self._metrics.requests.labels(status).observe(seconds)
        log(
            "request",
            method=scope["method"][:10],
            # The route and not the address, whose query could hold a customer's name.
            route=getattr(scope.get("route"), "path", None),
            status=status,
            milliseconds=round(seconds * 1000, 1),
            actor=getattr(session, "name", None),
        )
