"""Queries on changes of rules and staff."""

from datetime import date, datetime
from typing import Any, TypedDict

from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Change(TypedDict):
    """A change. One that sets rules or controls also has those that it replaced."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    change: str
    table: str | None
    staff: str | None
    game: str | None
    detail: str | None
    rules: dict[str, Any] | None
    earlier_rules: dict[str, Any] | None
    earlier_controls: dict[str, Any] | None
    reason: str | None


changes = Query(_SQL["changes"], Change)
