"""Queries on the ledger's transfers."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Transfer(TypedDict):
    """A transfer, with the balance that it leaves in each of its two accounts."""

    event: int
    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    debit_account: str
    credit_account: str
    amount: int
    debit_balance: Decimal
    credit_balance: Decimal
    table_name: str | None
    coup: str | None
    customer: str | None
    reference: str | None
    actor: str


class AccountTotal(TypedDict):
    """What the chosen transfers come to in one account, before and after the period."""

    account: str
    first_day: date
    last_day: date
    opening: Decimal
    closing: Decimal


class CashVisit(TypedDict):
    """One customer's day at the cage. ``places`` pairs each buy-in's table with its game."""

    customer: str
    time: datetime
    cash_in: Decimal
    withdrawn: Decimal
    has_left: bool | None
    places: list[list[Any]] | None


transfers = Query(_SQL["chosen"] + b"\n" + _SQL["transfers"], Transfer)
account_totals = Query(_SQL["chosen"] + b"\n" + _SQL["accounts"], AccountTotal)
_CASH_VISITS = Query(_SQL["cash_visits"], CashVisit)


def cash_visits(database: Database, day: date, position: int, large: int) -> list[CashVisit]:
    """Of the customers who paid in at least ``large`` in cash, reversed transfers aside."""
    return _CASH_VISITS.fetch(database, day=day, position=position, large=large)


def next_active_day(database: Database, day: date) -> date | None:
    """The first gaming day, from this one on, that has a transfer or a coup."""
    [(found,)] = database.rows(_SQL["next_day"], {"day": day})
    return found if isinstance(found, date) else None


def bankers(database: Database, accounts: list[str]) -> dict[str, str]:
    """For each of these ledger accounts that is a bank, whose it is: a customer's id, or house."""
    banks = [account for account in accounts if account.startswith("bank:")]
    found = database.dicts(_SQL["bankers"], {"banks": banks})
    return {row["account"]: row["banker"] for row in found}
