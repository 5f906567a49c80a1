"""A customer's money at tables, and the history of their account."""

from typing_extensions import TypedDict

from .accounts import AccountView
from .disputes import CorrectionNotice, DisputeView
from .values import Day, Money, Time


class MoneyAtTable(TypedDict):
    """`bank` is the table's bank while this customer holds it."""

    table: str
    stack: Money
    staked: Money
    bank: Money
    total: Money


class SafeguardView(TypedDict):
    """A row of the report `safeguards`."""

    time: Time
    gaming_day: Day
    customer: str | None
    entry: str | None
    change: str
    actor: str
    requested_by: str | None
    details_changed: str | None
    reason: str | None
    event: int


class CustomerFile(AccountView):
    """`history` is null for a reader who may not read reports, such as the customer.

    So are `disputes` and `notices`, the corrections of their money, without the right to those.
    """

    on_tables: Money
    at_tables: list[MoneyAtTable]
    history: list[SafeguardView] | None
    disputes: list[DisputeView] | None
    notices: list[CorrectionNotice] | None
