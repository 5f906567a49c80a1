"""Replies about guests, and chips at the cage."""

from typing_extensions import TypedDict

from .play import SeatReply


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
