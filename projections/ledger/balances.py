"""Queries for balances over a period."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypedDict

from ...domain.days.customer_money import KINDS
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
    brought_in: Decimal
    chips_out: Decimal
    markers: Decimal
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


_TRIAL_BALANCE = Query(_SQL["trial_balance"], AccountBalance)
_DAILY = Query(_SQL["customers_money"] + b"\n" + _SQL["daily"], CustomerFundsDay)
_STATEMENT = Query(_SQL["customers_money"] + b"\n" + _SQL["statement"], StatementLine)


def trial_balance(database: Database, scope: Scope) -> Iterator[AccountBalance]:
    """With a filter, an opening is the sum of the earlier transfers that pass it, not a balance."""
    span = span_of(database, scope)
    if scope.table or scope.customer or scope.game:
        span["start"] = 0
    return _TRIAL_BALANCE(database, scope, **span)


def daily(database: Database, scope: Scope) -> Iterator[CustomerFundsDay]:
    kinds = {column: list(its_kinds) for column, its_kinds in KINDS.items()}
    return _DAILY(database, scope, **kinds, **_span_and_accounts(database, scope))


def statement(database: Database, scope: Scope) -> Iterator[StatementLine]:
    return _STATEMENT(database, scope, **_span_and_accounts(database, scope))


def span_of(database: Database, scope: Scope) -> dict[str, Any]:
    """The latest event at which balances were carried into the period, and the period's last."""
    [span] = database.dicts(_SQL["span"], vars(scope))
    return span


def _span_and_accounts(database: Database, scope: Scope) -> dict[str, Any]:
    """One customer's ledger accounts are listed first, so that indexes can find their transfers."""
    span = span_of(database, scope)
    found = database.dicts(_SQL["accounts_of"], vars(scope) | span) if scope.customer else []
    return span | {"accounts": [row["account"] for row in found]}
