"""Queries for the rows behind one alert."""

from datetime import date, datetime
from typing import TypedDict

from ..query import Query, statements_of

_SQL = statements_of(__file__)


class PersonsTransfer(TypedDict):
    """A customer's or guest's transfer, other than a stake or its settlement."""

    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    customer: str
    table_name: str | None
    amount: int
    debit_account: str
    credit_account: str


#: Also takes ``customers``, a list of ids.
transfers_of = Query(_SQL["transfers_of"], PersonsTransfer)
