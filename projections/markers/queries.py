"""The query for the register of markers."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import TypedDict

from ...infrastructure.postgres.database import Database
from ..ledger.balances import span_of
from ..query import Query, Scope, statements_of


class RegisterLine(TypedDict):
    """A marker as it stood at the end of the period."""

    marker: str
    issued: datetime
    issued_by: str
    customer: str
    table: str | None
    transfer: str
    amount: int
    replaces: str | None
    owed_since: date
    replaced_by: str | None
    written_off: int
    last_changed: date
    paid: int
    owed: int
    status: str


_REGISTER = Query(statements_of(__file__)["register"], RegisterLine)


def register(database: Database, scope: Scope) -> Iterator[RegisterLine]:
    """Each marker that changed in the period, or was outstanding at its end."""
    return _REGISTER(database, scope, **span_of(database, scope))
