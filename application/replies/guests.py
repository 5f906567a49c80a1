"""Replies about guests, and chips at the cage."""

from typing_extensions import TypedDict

from .play import SeatReply
from .values import Day, Money, Time


class GuestSeatReply(SeatReply):
    """`guest` is the new id, which other commands take as their `customer`."""

    guest: str


class GuestReply(TypedDict):
    """`customer` is whom the guest has been identified as. `table` is where they are now."""

    guest: str
    customer: str | None
    table: str | None


class ChipsReply(TypedDict):
    """`customer` is the customer or guest. It is a new guest's id if nobody was named."""

    customer: str
    transfer: str


class GuestStepView(TypedDict):
    """`step` is `arrived`, `joined`, `left`, `identified`, `identification_undone` or
    `description_erased`. `reason` is only for those who may read safeguards.
    """

    time: Time
    day: Day
    step: str
    table: str | None
    customer: str | None
    actor: str
    reason: str | None


class GuestFile(GuestReply):
    """A guest, and what has happened to them, oldest first."""

    description: str | None
    stack: Money
    history: list[GuestStepView]
