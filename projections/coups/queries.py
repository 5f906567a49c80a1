"""Queries on the coup index."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypedDict, cast

from ...infrastructure.postgres.database import Database
from ...infrastructure.postgres.sql import statements

_SQL = statements(__file__)


@dataclass(frozen=True)
class Location:
    """Where a coup's events lie, as versions in its table's stream."""

    table_name: str
    first_version: int
    last_version: int | None
    retired_version: int | None
    refusals: list[int]


class FoundCoup(TypedDict):
    """A coup as it was first played. Its outcome is null while it is open.

    Each wager is its customer, spot, stake and net.
    """

    coup: str
    table_name: str
    shoe: int
    number: int
    time: datetime
    gaming_day: date
    game: str
    preset: str
    status: str
    banker: str
    dealer: str | None
    supervisor: str | None
    cards: list[dict[str, Any]] | None
    totals: dict[str, Any] | None
    results: dict[str, Any] | None
    wagers: list[list[Any]] | None
    levy: int | None
    bank_before: int | None
    bank_after: int | None
    open_bank: bool | None
    first_event: int
    last_event: int | None


def search(
    database: Database, wanted: Mapping[str, Any], *, newest_first: bool
) -> Iterator[FoundCoup]:
    """Rows of the ``coups`` view, with their wagers. Values but None and False narrow them."""
    first_day = wanted.get("first_day")
    is_one_day = first_day is not None and first_day == wanted["last_day"]
    wanted = {**wanted, "day": None} | ({"day": first_day, "first_day": None} if is_one_day else {})
    if wanted.get("status") == "void":
        wanted |= {"status": None, "void": True}
    conditions = [
        _SQL[f"where_{name}"]
        for name, value in wanted.items()
        if value is not None and value is not False and f"where_{name}" in _SQL
    ]
    query = _SQL["coups"].replace(b"{conditions}", b"\nAND ".join(conditions) or b"true")
    query = query.replace(b"{direction}", b"DESC" if newest_first else b"ASC")
    return cast("Iterator[FoundCoup]", database.stream(query, wanted, fewest_rows=is_one_day))


def days_of_play(database: Database) -> tuple[date, date] | None:
    [(first, last)] = database.rows(_SQL["days"])
    return (first, last) if first else None


def locate(database: Database, coup: str) -> Location | None:
    rows = database.dicts(_SQL["locate"], (coup,))
    return Location(**rows[0]) if rows else None


def last_opening(database: Database, table: str, moment: datetime | int) -> int | None:
    """The version at which a table last opened a coup, up to a time or a version."""
    by = "time" if isinstance(moment, datetime) else "version"
    rows = database.dicts(_SQL[f"opening_by_{by}"], {"table": table, by: moment})
    return rows[0]["version"] if rows else None


def timers_changed(database: Database, table: str, before: int) -> int | None:
    """The last version before this one at which the table's timers were set, or it closed."""
    rows = database.dicts(_SQL["timers_changed"], {"table": table, "version": before})
    return rows[0]["version"] if rows else None
