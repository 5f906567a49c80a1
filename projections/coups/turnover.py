"""The query for what was staked on each coup, and what the house made from it."""

from datetime import date, datetime
from decimal import Decimal
from typing import TypedDict

from ..query import Query, statements_of


class SettledCoup(TypedDict):
    """A coup as it was first settled, under the day and time of its settlement."""

    gaming_day: date
    time: datetime
    table: str
    game: str
    coup: str
    banker: str
    wagers: int
    turnover: Decimal
    win: int


settled_coups = Query(statements_of(__file__)["settled_coups"], SettledCoup)
