"""Reading the exclusion register and its likely matches. Each look-up of a name is recorded."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from ...application.commands import ImportExclusions
from ...application.exclusion.fields import EntryId
from ...application.exclusion.views import EntryFilters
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


class _EntryQuery(EntryFilters):
    limit: Limit = DEFAULT_LIMIT


@router.get("/exclusions")
def find_exclusions(caller: Caller, query: Annotated[_EntryQuery, Query()]) -> Page[EntryView]:
    """Entries of the register, oldest first. Give a page's `next` as `after`."""
    wanted: dict[str, Any] = query.model_dump(exclude_defaults=True) | {"limit": query.limit + 1}
    return page(caller.exclusions(**wanted), query.limit, "entry")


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
