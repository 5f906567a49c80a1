"""A shoe with its coups, its roads and the proof of its shuffle."""

from typing_extensions import TypedDict

from .coups import CardView
from .values import Day, Time


class ShoeCoup(TypedDict):
    coup: str
    number: int
    time: Time
    status: str
    cards: list[CardView]
    totals: dict[str, int]
    results: dict[str, str]


class RoadCell(TypedDict):
    column: int
    row: int
    coup: str
    mark: str
    ties: list[str]


class ShuffleProof(TypedDict):
    """`status` is `physical`, `live`, `proved`, `wrong` or `seed_lost`."""

    status: str
    commitment: str | None
    seed: str | None
    cut: int | None
    cut_by: str | None
    cards: int | None
    fault: str | None


class ShoeView(TypedDict):
    """`roads` is by hand, and then by the road's name.

    `damage` says which event of its cards is altered or missing, if one is.
    """

    shoe: str
    table: str
    number: int
    next: str | None
    game: str | None
    decks: int
    made: Time
    made_by: str
    gaming_day: Day
    serial: str | None
    shuffled_by: str | None
    retired: Time | None
    cause: str | None
    coups: list[ShoeCoup]
    roads: dict[str, dict[str, list[RoadCell]]]
    shuffle: ShuffleProof
    damage: str | None
