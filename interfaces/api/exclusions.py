"""Reading the exclusion register and its likely matches. Each look-up of a name is recorded."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from ...application.commands import ImportExclusions
from ...application.exclusion.fields import EntryId
from ...application.exclusion.views import EntrySearch
from ...application.fields import CustomerId
from ...application.replies.exclusions import (
    EntryFile,
    EntryView,
    ImportPreview,
    MatchView,
    SafeguardsView,
)
from .gate import Caller
from .paging import DEFAULT_LIMIT, Limit, NumberCursor, Page, page
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute, tags=["Exclusion"])


class _EntryQuery(EntrySearch):
    cursor: EntryId | None = Field(default=None, description="The `next` of the page before.")
    limit: Limit = DEFAULT_LIMIT


@router.get("/exclusions")
def find_exclusions(caller: Caller, query: Annotated[_EntryQuery, Query()]) -> Page[EntryView]:
    """Entries of the register, oldest first."""
    found = caller.exclusions(
        query.query, status=query.status, after=query.cursor, limit=query.limit + 1
    )
    return page(found, query.limit, "entry")


@router.get("/exclusions/{entry}")
def show_exclusion(caller: Caller, entry: EntryId) -> EntryFile:
    """An entry, and who did what to it."""
    return caller.exclusion(entry)


@router.get("/likely-matches")
def list_likely_matches(
    caller: Caller, cursor: NumberCursor = 0, limit: Limit = DEFAULT_LIMIT
) -> Page[MatchView]:
    """The matches that wait for compliance, oldest first."""
    return page((one for one in caller.likely_matches() if one["event"] > cursor), limit, "event")


@router.get("/accounts/{customer}/safeguards")
def show_safeguards(caller: Caller, customer: CustomerId) -> SafeguardsView:
    """The entries and matches that bar a customer. The customer's file has the history."""
    return caller.safeguards(customer)


@router.post("/exclusion-previews")
def preview_exclusions(caller: Caller, command: ImportExclusions) -> ImportPreview:
    """What `exclusion.import` would add, change and mark for removal. It changes nothing."""
    return caller.preview_exclusions(command)
