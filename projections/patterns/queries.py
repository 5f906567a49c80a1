"""Queries on the sums of a run of gaming days. Each also takes ``customers``, a list of ids."""

from datetime import date, datetime
from decimal import Decimal
from typing import TypedDict

from ..query import Query, statements_of

_SQL = statements_of(__file__)


class PersonsDay(TypedDict):
    """What a person put at risk on one gaming day, and in which coups."""

    gaming_day: date
    customer: str
    at_risk: Decimal
    coups: list[str]


class ResultWith(TypedDict):
    """A person's result over the period with one dealer, or against one banker."""

    customer: str
    role: str
    other: str
    coups: Decimal
    staked: Decimal
    net: Decimal
    squares: Decimal


class OpposedPair(TypedDict):
    """A pair's opposed coups, on the days on which they were mostly opposed."""

    customer: str
    other: str
    opposed: Decimal


class Payment(TypedDict):
    """Money that a person brought in or took out, in any tender, at the cage or at a table."""

    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    amount: int
    #: The customer, or a guest who has not been identified.
    customer: str
    #: The id under which it was recorded, which may be a guest's.
    keyed_as: str
    is_inward: bool
    is_cash: bool
    table_name: str | None
    game: str | None


play = Query(_SQL["play"], PersonsDay)
results = Query(_SQL["results"], ResultWith)
pairs = Query(_SQL["pairs"], OpposedPair)
#: Everybody's, if ``customers`` is None.
payments = Query(_SQL["money"], Payment)
