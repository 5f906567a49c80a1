"""Reading gaming days, as the daily audit sees them."""

from typing import Annotated

from fastapi import APIRouter, Query

from ...application.queries.filters import Day
from ...application.replies.days import DaySummary, DayView
from .gate import Caller, Served
from .paging import DEFAULT_LIMIT, Limit, Page, page
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute, tags=["Daily audit"])

_Cursor = Annotated[Day | None, Query(description="The `next` of the page before.")]


@router.get("/days")
def list_days(
    caller: Caller, cursor: _Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Page[DaySummary]:
    """Every gaming day and how far its audit has come, oldest first."""
    return page((one for one in caller.days() if one["day"] > str(cursor or "")), limit, "day")


@router.get("/days/{day}")
def show_day(caller: Caller, service: Served, day: Day) -> DayView:
    """A day's figures, counts and exceptions, and what stands between it and a signature."""
    with service.heavy():
        return caller.day(day)
