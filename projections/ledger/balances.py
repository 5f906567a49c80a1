"""Queries for balances over a period."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, Scope, statements_of

_SQL = statements_of(__file__)


class AccountBalance(TypedDict):
    """One ledger account over the period."""

    account: str
    opening: Decimal
    debit: Decimal
    credit: Decimal
    closing: Decimal


class CustomerFundsDay(TypedDict):
    """The money held for customers, over one gaming day."""

    gaming_day: date
    opening: Decimal
    deposits: Decimal
    withdrawals: Decimal
    win_or_loss: Decimal
    adjustments: Decimal
    closing: Decimal
    in_accounts: Decimal
    on_tables: Decimal
    debt: Decimal


class StatementLine(TypedDict):
    """A transfer that changed a customer's money, and their balances after it."""

    customer: str
    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    table: str | None
    coup: str | None
    reference: str | None
    amount: int
    opening: Decimal
    change: Decimal
    balance: Decimal
    in_account: Decimal
    on_tables: Decimal
    debt: Decimal


trial_balance = Query(_SQL["trial_balance"], AccountBalance)
daily = Query(_SQL["daily"], CustomerFundsDay)
_STATEMENT = Query(_SQL["statement"], StatementLine)


def statement(database: Database, scope: Scope) -> Iterator[StatementLine]:
    """One customer's ledger accounts are listed first, so that indexes can find their transfers."""
    found = database.rows(_SQL["accounts_of"], vars(scope)) if scope.customer else []
    return _STATEMENT(database, scope, accounts=[name for (name,) in found])
