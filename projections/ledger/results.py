"""Queries for what the house made at each table."""

from datetime import date
from decimal import Decimal
from typing import TypedDict

from ..query import Query, statements_of

_SQL = statements_of(__file__)


class TableDay(TypedDict):
    """A table's transfers on one gaming day, summed by kind, and its agreed count.

    ``at_start`` and ``at_end`` are the balance of the house's bank. In a house-banked game, the
    house takes the bank when the table opens.

    ``opens_with_count`` is None where bets were tracked all day. It is true if the table began the
    day open and tracking none, and ``last_closer`` is then the count of the day before.
    """

    gaming_day: date
    table: str
    game: str
    is_house_banked: bool
    staked: Decimal | None
    returned: Decimal | None
    fills: Decimal | None
    credits: Decimal | None
    first_opener: int | None
    buy_ins: Decimal | None
    cash_drop: Decimal | None
    markers: Decimal | None
    has_reversed_drop: bool | None
    mispays: Decimal | None
    levy: Decimal | None
    corrections: Decimal | None
    #: A mispay was recorded once the house's bank had closed, so it is in ``corrections``.
    has_late_mispay: bool | None
    at_start: Decimal | None
    at_end: Decimal | None
    counted_closer: int | None
    counted_drop: int | None
    counted_by: str | None
    opens_with_count: bool | None
    last_closer: int | None


class LevyDay(TypedDict):
    """The commission and cagnotte of one table and game on one gaming day.

    ``account`` is the ledger account that holds them, or None if both accounts moved.
    """

    gaming_day: date
    table: str
    game: str
    coups: int
    commission: Decimal
    cagnotte: Decimal
    total: Decimal
    corrections: Decimal | None
    net: Decimal | None
    account: str | None


table_days = Query(_SQL["tables"], TableDay)
levies = Query(_SQL["levies"], LevyDay)
