"""Reading a form: bounded in size, and only if it came from one of the console's own pages."""

import asyncio
import hmac
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, empty_send
from starlette.types import Message, Receive, Scope, Send

from ...application import BadInput, Denied
from ..api.body_limit import BodyTooLarge, with_body_limit
from .pages import SignedIn, filled_in

MAX_FORM_BYTES = 256 * 1024
_MOST_FIELDS = 500
_TIMEOUT_SECONDS = 30


async def read_form(
    request: Request, csrf: str, most_bytes: int = MAX_FORM_BYTES, files: int = 0
) -> FormData:
    if not files and "multipart" in request.headers.get("content-type", "").lower():
        raise BadInput("bad_form", "this form takes no file")
    form = FormData()

    async def receive_in_time() -> Message:
        return await asyncio.wait_for(request.receive(), _TIMEOUT_SECONDS)

    async def parse(scope: Scope, receive: Receive, send: Send) -> None:
        nonlocal form
        form = await Request(scope, receive).form(max_files=files, max_fields=_MOST_FIELDS)

    try:
        await with_body_limit(parse, most_bytes)(request.scope, receive_in_time, empty_send)
    except BodyTooLarge:
        raise HTTPException(413, f"this form takes at most {most_bytes // 1024:,} KB") from None
    except (ClientDisconnect, TimeoutError, ValueError):
        raise BadInput("bad_form", "the form did not arrive whole; send it again") from None
    # Another port of this host shares its cookies, so Sec-Fetch-Site is checked as well.
    ours = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    given = str(form.get("csrf")).encode(errors="replace")
    if not (ours and csrf and hmac.compare_digest(given, csrf.encode())):
        await form.close()
        raise Denied("stale_form", "this form has expired; go back, reload it and send it again")
    return form


def texts_of(form: FormData) -> dict[str, str]:
    """The boxes that were filled in."""
    return filled_in({name: str(value).replace("\r\n", "\n") for name, value in form.items()})


async def typed_into(request: Request, csrf: str) -> dict[str, str]:
    """The form that was posted. A request's body can be read only once, so this keeps it."""
    if not hasattr(request.state, "typed"):
        request.state.typed = texts_of(await read_form(request, csrf))
    return dict(request.state.typed)


async def _posted(request: Request, session: SignedIn) -> dict[str, str]:
    return await typed_into(request, request.state.visit.csrf)


Posted = Annotated[dict[str, str], Depends(_posted)]
