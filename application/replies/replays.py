"""A coup told step by step."""

from typing import NotRequired

from typing_extensions import TypedDict

from .cases import ChangeView
from .coups import CardView, CoupRecord, WagerView
from .mispays import MispayView
from .values import Day, Money, Time


class ShownHolder(TypedDict):
    hand: str
    customer: str | None


class ShownSeat(TypedDict):
    seat: int
    customer: str | None


class ShownStake(TypedDict):
    customer: str
    spot: str
    stake: Money


class StepChanges(TypedDict, total=False):
    """What a step changes on the table, for drawing it."""

    card: CardView
    holder: ShownHolder
    seats: list[ShownSeat]
    bank: Money
    stakes: list[ShownStake]


class ReplayStep(TypedDict):
    """`part` is `before`, `coup` or `after`."""

    event: int
    version: int
    time: Time
    name: str
    actor: str
    customer: str | None
    part: str
    text: str
    because: list[str]
    transfer: str | None
    shows: StepChanges


class StackChange(TypedDict):
    customer: str
    before: Money
    after: Money


class AppliedCorrection(TypedDict):
    """A correction, and how the coup stood after it.

    `supplied` gives the positions of the cards that staff typed, and the table did not deal.
    """

    correction: str
    action: str | None
    dispute: str | None
    reason: str | None
    requested_by: str | None
    approved_by: str
    time: Time
    gaming_day: Day
    void: bool
    cards: list[CardView]
    supplied: list[int]
    totals: dict[str, int]
    results: dict[str, str]
    wagers: list[WagerView]
    levy: Money
    changes: list[ChangeView]
    transfers: list[str]
    undoes: NotRequired[str]
    undone_by: NotRequired[str]


class Replay(CoupRecord):
    """`same_result` is whether deciding it again agrees, or null while cards are face down."""

    corrections: list[AppliedCorrection]
    mispays: list[MispayView]
    steps: list[ReplayStep]
    stacks: list[StackChange]
    shuffle: str
    same_result: bool | None
    differences: list[str]
