"""Queries on the shoes, and on where their events lie in the log."""

from datetime import date
from typing import TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class IndexedShoe(TypedDict):
    """A shoe's versions in its table's stream. ``latest`` is the table's newest shoe."""

    decks: int
    serial: str | None
    first_version: int
    last_version: int | None
    latest: int


class PhysicalShoe(TypedDict):
    """A shoe of real cards, and the earlier shoe whose cards it uses again."""

    table_name: str
    shoe: int
    reuses: str | None


class VersionRange(TypedDict):
    """Events that follow one another in a stream."""

    first_version: int
    last_version: int


_SHOE = Query(_SQL["shoe"], IndexedShoe)
_PHYSICAL_SHOES = Query(_SQL["physical_shoes"], PhysicalShoe)
_STRETCHES = Query(_SQL["stretches"], VersionRange)


def find_shoe(database: Database, table: str, shoe: int) -> IndexedShoe | None:
    return next(iter(_SHOE.fetch(database, table=table, shoe=shoe)), None)


def physical_shoes(database: Database, day: date, position: int) -> list[PhysicalShoe]:
    """Those from which a coup ended on this gaming day."""
    return _PHYSICAL_SHOES.fetch(database, day=day, position=position)


def version_ranges(
    database: Database, stream: str, first: int, last: int, topics: list[str]
) -> list[VersionRange]:
    """Where the events with these names lie, between two versions of a stream."""
    return _STRETCHES.fetch(database, stream=stream, first=first, last=last, names=topics)


def burn_versions(database: Database, stream: str, shoe: IndexedShoe, position: int) -> list[int]:
    """The versions of the events that burned one of the shoe's cards."""
    span = {"stream": stream, "first": shoe["first_version"], "last": shoe["last_version"]}
    return [row["version"] for row in database.dicts(_SQL["burns"], span | {"position": position})]
