"""Queries on people's cash, and on guests. A ``customer`` is a guest's id until identified."""

from datetime import date, datetime
from decimal import Decimal
from typing import Literal, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class CashTransaction(TypedDict):
    """One transfer of cash. Its amount is in one of the last four columns."""

    event: int
    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    customer: str
    guest: str | None
    table_name: str | None
    reference: str | None
    actor: str
    cash_in: int
    cash_out: int
    reversed_in: int
    reversed_out: int


class CashDay(TypedDict):
    """One person's cash in and cash out on one gaming day."""

    gaming_day: date
    customer: str
    #: The guests who were identified as the customer, separated by spaces.
    guests: str | None
    transfers: int
    cash_in: Decimal
    cash_out: Decimal
    reversed_in: Decimal
    reversed_out: Decimal


class CashCategory(TypedDict):
    """One person's cash of one kind on one gaming day, without what has since been reversed."""

    gaming_day: date
    customer: str
    direction: Literal["in", "out"]
    #: The kind of transfer. In: deposit, debt_repayment, marker_payment, cash_drop or chip_sale.
    #: Out: withdrawal or chip_redemption.
    category: str
    amount: Decimal
    transfers: list[str]
    #: The guests' ids under which any of it was keyed.
    guests: list[str]


class GuestStep(TypedDict):
    event: int
    time: datetime
    gaming_day: date
    actor: str
    step: str
    table_name: str | None
    customer: str | None
    reason: str | None


transactions = Query(_SQL["cash"] + b"\n" + _SQL["transactions"], CashTransaction)
log = Query(_SQL["cash"] + b"\n" + _SQL["log"], CashDay)
by_category = Query(_SQL["cash"] + b"\n" + _SQL["by_category"], CashCategory)


def steps_of(database: Database, guest: str) -> list[GuestStep]:
    return Query(_SQL["steps"], GuestStep).fetch(database, guest=guest)


def once_identified_as(database: Database, customer: str) -> list[str]:
    """The guests who were ever identified as this customer, even if that was undone."""
    return [guest for (guest,) in database.rows(_SQL["once_identified_as"], (customer,))]
