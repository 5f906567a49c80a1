"""Tables and their banks."""

from typing import Any

from typing_extensions import TypedDict

from .coups import CardView
from .values import Card, Money, Time


class TurnView(TypedDict):
    """What the table is waiting for, and from whom if it is one person."""

    action: str
    customer: str | None
    hand: str | None


class TimersView(TypedDict):
    """In seconds."""

    betting: int
    decision: int


class TableShoe(TypedDict):
    number: int
    kind: str
    next_position: int
    remaining: int
    last_coup: int | None
    holder: str | None


class TableBank(TypedDict):
    tenure: int
    banker: str
    seat: int | None
    balance: Money
    open_bank: bool | None


class OfferView(TypedDict):
    terms: str
    amount: Money | None


class BidView(TypedDict):
    customer: str
    amount: Money
    open_bank: bool


class TableCustomer(TypedDict):
    """A customer is shown null for the `stack` of any other."""

    customer: str
    seat: int | None
    stack: Money | None
    stakes: dict[str, Money]
    leaving: bool


class TableView(TypedDict):
    """`rules` holds the house rules by name, which differ from game to game."""

    table: str
    version: int
    time: Time | None
    status: str
    game: str
    preset: str
    dealer: str | None
    supervisor: str | None
    timers: TimersView | None
    turn: TurnView
    coup: str | None
    phase: str | None
    cards: list[CardView]
    holders: dict[str, str | None]
    commitment: str | None
    shoe: TableShoe | None
    bank: TableBank | None
    offer: OfferView | None
    bids: list[BidView]
    calls: dict[str, str]
    riding: bool
    suivi: dict[str, int]
    customers: list[TableCustomer]
    rules: dict[str, Any]


class Choices(TypedDict, total=False):
    spot: str
    call: str
    hand: str
    customer: str
    bystander: bool
    accept: bool
    draw: bool
    open_bank: bool


class AllowedCommand(Choices):
    """A command that could be sent now, with the choices that it would have to make."""

    command: str


class TableWithAllowed(TableView):
    """A table, and what the caller may do there now."""

    allowed: list[AllowedCommand]


class ListedTable(TypedDict):
    table: str


class HeldCards(TypedDict):
    coup: str
    hands: dict[str, list[Card]]


class TableEvent(TypedDict):
    """`data` holds the public fields of the event that `name` names."""

    version: int
    time: Time
    name: str
    data: dict[str, Any]


class BankView(TypedDict):
    table: str
    tenure: int
    version: int
    time: Time | None
    banker: str
    seat: int | None
    acquired_by: str
    ended_by: str | None
    balance: Money
    movements: dict[str, Money]
