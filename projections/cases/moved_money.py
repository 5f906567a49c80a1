"""Queries on the customers' money that corrections moved."""

from datetime import datetime
from typing import TypedDict

from ...domain import ledger
from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Movement(TypedDict):
    """One transfer of a correction. ``change`` is what the customer gained by it."""

    event: int
    time: datetime
    coup: str | None
    correction: str
    approved_event: int
    change: int
    is_debt: bool


def of_customer(database: Database, customer: str) -> list[Movement]:
    accounts = {"account": ledger.account(customer), "debt": ledger.debt(customer)}
    return Query(_SQL["of_customer"], Movement).fetch(database, **accounts)


def customers(database: Database, approved: int) -> list[str]:
    """Those whose money was moved by the approval at this position of the log."""
    return [row["customer"] for row in database.dicts(_SQL["customers"], {"approved": approved})]


def balance(database: Database, account: str, position: int) -> int:
    """A ledger account's credits less its debits, up to a position of the log."""
    rows = database.dicts(_SQL["balance"], {"account": account, "position": position})
    return int(rows[0]["balance"]) if rows else 0
