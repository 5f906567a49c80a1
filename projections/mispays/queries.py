"""The query on mispays."""

from datetime import date, datetime
from typing import TypedDict

from ..query import Query, statements_of


class Mispay(TypedDict):
    """A mispay as it stands. ``closed_by`` is null while it is open."""

    event: int
    time: datetime
    gaming_day: date
    table: str
    coup: str
    customer: str
    dealer: str | None
    owed: int
    paid: int
    status: str
    recorded_by: str
    closed_by: str | None
    reason: str | None


mispays = Query(statements_of(__file__)["mispays"], Mispay)
