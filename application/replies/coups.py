"""Coup records."""

from typing import NotRequired

from typing_extensions import TypedDict

from .values import Card, Day, Money, Time


class CardView(TypedDict):
    """`card` is null while it is face down."""

    position: int
    hand: str
    card: Card | None


class CoupEnding(TypedDict):
    """A void coup has no totals or results."""

    coup: str
    status: str
    cards: list[CardView]
    totals: NotRequired[dict[str, int]]
    results: NotRequired[dict[str, str]]


class WagerView(TypedDict):
    customer: str
    spot: str
    stake: Money
    net: Money


class CoupRecord(TypedDict):
    """Only banque has `open_bank`."""

    coup: str
    table: str
    shoe: int
    number: int
    time: Time
    gaming_day: Day
    game: str
    preset: str
    status: str
    banker: str
    cards: list[CardView]
    totals: dict[str, int]
    results: dict[str, str]
    wagers: list[WagerView]
    levy: Money
    bank_before: Money
    bank_after: Money
    open_bank: NotRequired[bool]
    dealer: str | None
    supervisor: str | None
    event: int
