"""Replies to commands at a table."""

from typing import NotRequired

from typing_extensions import TypedDict

from .cases import MayWait
from .coups import CoupEnding
from .tables import TurnView
from .values import Day, Money


class TableReply(TypedDict):
    """The table after a command.

    It has `stack` if the command named a customer, `transfer` if it made just one, and `ended` if
    it ended a coup.
    """

    table: str
    version: int
    coup: str | None
    commitment: str | None
    turn: TurnView
    stack: NotRequired[Money]
    transfer: NotRequired[str]
    ended: NotRequired[CoupEnding]


class SeatReply(TableReply):
    """`seat` is null for a bystander."""

    seat: int | None


class OpeningReply(TableReply, MayWait):
    """The table, which stays closed while its opener waits for a second person."""


class HouseBankReply(TableReply, MayWait):
    """`bank` is the balance of the house's bank."""

    bank: Money


class CardReply(TableReply):
    """Where a physical card went: to a hand, or `burn`."""

    hand: str
    position: int
    impossible: bool


class CountReply(TypedDict):
    """`status` is `waiting`, `differs` or `agreed`."""

    table: str
    day: Day
    status: str
