"""Reading tables, and following them as they play."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Path, Query
from fastapi.responses import StreamingResponse
from sse_starlette import ServerSentEvent
from starlette.concurrency import run_in_threadpool

from ...application import CroupierError, Overloaded, Session
from ...application.fields import TableName
from ...application.replies.tables import (
    BankView,
    HeldCards,
    ListedTable,
    TableEvent,
    TableWithAllowed,
)
from ...application.session import table_with_allowed
from ..service.service import Service
from .gate import Caller, Served
from .paging import DEFAULT_LIMIT, Cursor, Limit, NumberCursor, Page, after_cursor, page
from .routing import UnfilteredRoute

router = APIRouter(prefix="/tables", tags=["Tables"], route_class=UnfilteredRoute)

_Version = Annotated[int | None, Query(ge=1, lt=2**62, description="As it was at this version.")]
_At = Annotated[datetime | None, Query(description="As it was at this time, with its offset.")]
_QUIET_SECONDS = 15
_EVENTS_AT_ONCE = 500
# Not FastAPI's encoder, which puts the id after the data: a client that acts on each data line
# would then pair it with the id before.
_message = partial(ServerSentEvent, sep="\n")


@router.get("")
def list_tables(
    caller: Caller, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Page[ListedTable]:
    """Every table that has ever opened."""
    tables = (ListedTable(table=name) for name in caller.tables())
    return page(after_cursor(tables, "table", cursor), limit, "table")


@router.get("/{table}")
def show_table(
    caller: Caller, table: TableName, at: _At = None, version: _Version = None
) -> TableWithAllowed:
    """A table, with whose turn it is and, as `allowed`, what the caller may do now."""
    if at is None and version is None:
        return table_with_allowed(caller, table)
    return {**caller.table(table, at=at, version=version), "allowed": []}


@router.get("/{table}/hand")
def look_at_cards(caller: Caller, table: TableName) -> HeldCards:
    """The face-down cards that the calling customer holds."""
    return caller.look(table)


@router.get("/{table}/banks/{tenure}")
def show_bank(
    caller: Caller,
    table: TableName,
    tenure: Annotated[int, Path(ge=1, le=10**9)],
    at: _At = None,
    version: _Version = None,
) -> BankView:
    """The bank of one tenure."""
    return caller.bank(table, tenure, at=at, version=version)


@router.get("/{table}/events")
def list_events(
    caller: Caller, table: TableName, cursor: NumberCursor = 0, limit: Limit = DEFAULT_LIMIT
) -> Page[TableEvent]:
    """The events that the stream sends. The cursor is the version to go on after."""
    return page(caller.table_events(table, after=cursor, limit=limit + 1), limit, "version")


@router.get(
    "/{table}/stream",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}},
)
def stream_events(
    caller: Caller,
    service: Served,
    table: TableName,
    after: Annotated[
        int | None, Query(ge=0, lt=2**62, description="Start after this version, and not now.")
    ] = None,
    last: Annotated[int | None, Header(alias="Last-Event-ID", ge=0, lt=2**62)] = None,
) -> StreamingResponse:
    """Server-sent events, whose ids are the table's versions."""
    version = after if last is None else last
    if version is None:
        version = caller.table(table)["version"]
    caller.table_events(table, after=version, limit=0)
    if sum(map(len, list(service.listeners.values()))) >= service.options.most_streams:
        raise Overloaded("overloaded", "too many streams are open; try again shortly")
    return StreamingResponse(
        _stream(service, caller, table, version),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},
    )


async def _stream(
    service: Service, caller: Session, table: str, after: int
) -> AsyncIterator[bytes]:
    """Each reading checks the token again. Any failure ends the stream, and the client resumes."""
    changed = asyncio.Event()
    service.listeners.setdefault(table, set()).add(changed)
    try:
        yield _message(id=str(after), retry=1000).encode()
        while not service.stopping.is_set():
            changed.clear()
            events = await run_in_threadpool(
                caller.table_events, table, after=after, limit=_EVENTS_AT_ONCE
            )
            if events:
                after = events[-1]["version"]
            messages = [_message(json.dumps(event), id=str(event["version"])) for event in events]
            yield b"".join(one.encode() for one in messages or [_message(comment="quiet")])
            if len(events) < _EVENTS_AT_ONCE:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _QUIET_SECONDS)
    except CroupierError as error:
        yield _message(comment=error.code).encode()
    finally:
        service.listeners[table].discard(changed)
        if not service.listeners[table]:
            del service.listeners[table]
