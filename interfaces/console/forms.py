"""Reading a form: bounded in size, and only if it came from one of the console's own pages."""

import asyncio
import hmac
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import Message

from ...application import BadInput, Denied
from .pages import SignedIn, filled_in

MAX_FORM_BYTES = 256 * 1024
_MOST_FIELDS = 500
_PATIENCE_SECONDS = 30


async def read_form(
    request: Request, csrf: str, most_bytes: int = MAX_FORM_BYTES, files: int = 0
) -> FormData:
    too_large = HTTPException(413, f"this form takes at most {most_bytes // 1024:,} KB")
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await asyncio.wait_for(request.receive(), _PATIENCE_SECONDS)
        size += len(message.get("body", b""))
        if size > most_bytes:
            raise too_large
        return message

    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_large
    if not files and "multipart" in request.headers.get("content-type", "").lower():
        raise BadInput("bad_form", "this form takes no file")
    try:
        form = await Request(request.scope, receive).form(max_files=files, max_fields=_MOST_FIELDS)
    except (ClientDisconnect, TimeoutError, ValueError):
        raise BadInput("bad_form", "the form did not arrive whole; send it again") from None
    # Another port of this host shares its cookies, so the browser's own word counts too.
    ours = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    given = str(form.get("csrf")).encode(errors="replace")
    if not (ours and csrf and hmac.compare_digest(given, csrf.encode())):
        await form.close()
        raise Denied("stale_form", "this form has expired; go back, reload it and send it again")
    return form


def texts_of(form: FormData) -> dict[str, str]:
    """The boxes that were filled in."""
    return filled_in({name: str(value).replace("\r\n", "\n") for name, value in form.items()})


async def _posted(request: Request, session: SignedIn) -> dict[str, str]:
    return texts_of(await read_form(request, request.state.visit.csrf))


Posted = Annotated[dict[str, str], Depends(_posted)]
