"""Queries on tenures of the bank, offers of it, and holders of the shoe."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, Scope, statements_of

_SQL = statements_of(__file__)


class Tenure(TypedDict):
    """One banker's time with the bank. The lists hold the latest entries, oldest first.

    ``passed_over`` is newest first, and names some of the ``passed_count`` who did not take it.
    """

    event: int
    table: str
    game: str
    tenure: int
    banker: str
    seat: int | None
    started: datetime
    ended: datetime | None
    acquired_by: str
    ended_by: str | None
    coups: int
    opening: Decimal
    added: Decimal
    won: Decimal
    lost: Decimal
    levy: Decimal
    withdrawn: Decimal
    closing: Decimal
    passed_over: list[str] | None
    passed_count: int
    offers: list[dict[str, Any]] | None
    bank_by_coup: list[dict[str, Any]] | None
    shoe_holders: list[dict[str, Any]] | None


class Offer(TypedDict):
    """An offer or a bid with its outcome, and the tenure that it concerns, if one began."""

    event: int
    table: str
    game: str
    tenure: int | None
    banker: str | None
    time: datetime
    gaming_day: date
    terms: str
    seat: int | None
    customer: str | None
    amount: int | None
    open_bank: bool | None
    outcome: str
    reason: str | None


class BankCoup(TypedDict):
    """What one settled coup did to the bank."""

    event: int
    table: str
    game: str
    tenure: int
    banker: str
    coup: str
    time: datetime
    gaming_day: date
    bank_before: int
    won: int
    lost: int
    levy: int
    bank_after: int


class ShoeHolder(TypedDict):
    """A customer who held the shoe, or was skipped."""

    event: int
    table: str
    tenure: int
    coup: str
    time: datetime
    seat: int | None
    customer: str
    outcome: str
    coups: int
    released: datetime | None
    reason: str | None


def _statement(name: str) -> bytes:
    return _SQL["sources"] + b"\n" + _SQL[name].replace(b"{filters}", _SQL["filters"])


offers = Query(_statement("offers"), Offer)
bank_history = Query(_statement("bank_history"), BankCoup)
_SHOE_HOLDERS = Query(_statement("shoe_holders"), ShoeHolder)
_TENURES = Query(_statement("rotation"), Tenure)


def _span(database: Database, scope: Scope, view: bytes) -> dict[str, Any]:
    [span] = database.dicts(_SQL["span"].replace(b"{view}", view), vars(scope))
    return span


def shoe_holders(database: Database, scope: Scope) -> Iterator[ShoeHolder]:
    return _SHOE_HOLDERS(database, scope, **_span(database, scope, b"holding_steps"))


def tenures(
    database: Database, scope: Scope, *, page: int, named: int, detail: int
) -> Iterator[Tenure]:
    """Fetched ``page`` at a time, with at most ``named`` passed over and ``detail`` in a list."""
    given, after = vars(scope) | {"page": page, "named": named, "detail": detail}, 0
    given |= _span(database, scope, b"tenure_starts")
    # The rows up to a position never change, so the pages need no common snapshot.
    while found := _TENURES.fetch(database, after=after, **given):
        yield from found
        after = found[-1]["event"]
