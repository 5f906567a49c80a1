"""Credit lines and markers."""

from typing_extensions import TypedDict

from .cases import MayWait
from .values import Day, Money


class MarkerView(TypedDict):
    marker: str
    customer: str
    #: outstanding, paid, replaced, void or written_off.
    status: str
    amount: Money
    owed: Money
    written_off: Money
    table: str | None
    #: The gaming day on which the credit was first given.
    owed_since: Day
    replaces: str | None
    replaced_by: str | None


class CreditView(TypedDict):
    """A customer's credit line, what they owe on markers, and what is left of the line."""

    customer: str
    credit_line: Money
    owed: Money
    available: Money
    #: The numbers of the outstanding markers.
    markers: list[str]


class CreditFile(CreditView):
    """A customer's credit, with each outstanding marker."""

    outstanding: list[MarkerView]


class MarkerReply(CreditView):
    """The customer's credit afterwards, the marker's number, and the transfer's id."""

    marker: str
    transfer: str
    #: After a part payment, the new marker for the rest.
    replaced_by: str | None


class CreditRequestReply(CreditView, MayWait):
    """The customer's credit as it stands, and the request that waits for a second person."""
