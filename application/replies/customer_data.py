"""The copy of their own data that a customer may ask for."""

from typing import Any

from typing_extensions import TypedDict

from .accounts import AccountView
from .disputes import CorrectionNotice, DisputeStatement
from .markers import CreditFile
from .values import Time

Rows = list[dict[str, Any]]


class CustomerData(TypedDict):
    """`identities` are oldest first. `left_out` is the same for every customer."""

    venue: str
    currency: str
    made: Time
    account: AccountView
    identities: Rows
    credit: CreditFile
    history: Rows
    exclusions: Rows
    guests: Rows
    statement: Rows
    cash: Rows
    coups: Rows
    markers: Rows
    mispays: Rows
    disputes: list[DisputeStatement]
    corrections: list[CorrectionNotice]
    left_out: str
