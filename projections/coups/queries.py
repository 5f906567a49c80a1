"""Queries on the coup index."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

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


def search(
    database: Database, wanted: Mapping[str, Any], *, newest_first: bool
) -> Iterator[dict[str, Any]]:
    """Rows of the ``coups`` view, with their wagers. Each value that is not None narrows them."""
    conditions = [
        _SQL[f"where_{name}"]
        for name, value in wanted.items()
        if value is not None and f"where_{name}" in _SQL
    ]
    query = _SQL["coups"].replace(b"{conditions}", b"\nAND ".join(conditions) or b"true")
    query = query.replace(b"{direction}", b"DESC" if newest_first else b"ASC")
    return database.stream(query, wanted)


def days_of_play(database: Database) -> tuple[date, date] | None:
    first, last = database.rows(_SQL["days"])[0]
    return (first, last) if first else None


def locate(database: Database, coup: str) -> Location | None:
    rows = database.dicts(_SQL["locate"], (coup,))
    return Location(**rows[0]) if rows else None


def coups_in_retired_shoe(database: Database, shoe: str) -> int | None:
    table, _, number = shoe.partition("-")
    rows = database.rows(_SQL["retired_shoe"], (table, int(number)))
    return rows[0][0] if rows else None
