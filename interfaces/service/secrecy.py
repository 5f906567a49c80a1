"""Which requests are casework, of which the service's logs and metrics say nothing."""

import re
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl

from starlette.datastructures import Headers
from starlette.types import Scope

_CASEWORK = re.compile(r"(/v1)?/casework([/?#]|$)")
#: What a browser asks for on behalf of the page that it shows.
_ON_BEHALF = ("/static/", "/favicon.ico", "/sign-in", "/sign-out")
_ORIGIN = re.compile(r"^https?://[^/]*")


@dataclass
class _Request:
    #: Where its warnings and errors go if it is hidden.
    fault_file: Path
    is_hidden: bool


#: Threads get a copy of the variable but share the object, so one of them can hide the request.
_current: ContextVar[_Request | None] = ContextVar("request", default=None)


def is_casework(address: str) -> bool:
    return bool(_CASEWORK.match(address))


def _leads_to_casework(address: str) -> bool:
    path, _, query = address.partition("?")
    is_sign_in = path.startswith("/sign-in")
    return is_casework(dict(parse_qsl(query)).get("next", "") if is_sign_in else path)


def begin_request(scope: Scope, fault_file: Path) -> None:
    path = scope["path"]
    is_hidden = is_casework(path)
    if path.startswith(_ON_BEHALF):
        referrer = _ORIGIN.sub("", Headers(scope=scope).get("referer", ""))
        own = f"{path}?{scope['query_string'].decode('latin-1')}"
        is_hidden = _leads_to_casework(own) or _leads_to_casework(referrer)
    _current.set(_Request(fault_file, is_hidden))


def hide_request() -> None:
    """For a request that turns out to be casework, although its address did not say so."""
    if request := _current.get():
        request.is_hidden = True


def hidden_fault_file() -> Path | None:
    """None unless the request that is being answered is hidden."""
    request = _current.get()
    return request.fault_file if request and request.is_hidden else None
