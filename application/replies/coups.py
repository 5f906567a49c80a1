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


class CoupStanding(TypedDict):
    """How a corrected coup stands. A void one has no totals or results, and every net is 0."""

    void: bool
    cards: list[CardView]
    totals: dict[str, int]
    results: dict[str, str]
    wagers: list[WagerView]
    levy: Money


class CoupRecord(TypedDict):
    """The coup as played. Only banque has `open_bank`, and only a corrected coup `now`."""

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
    now: NotRequired[CoupStanding]
