"""Disputes, and the notices of corrections."""

from typing import NotRequired

from typing_extensions import TypedDict

from .cases import CorrectionView
from .coups import CardView, WagerView
from .values import Day, Money, Time


class _DisputeStatus(TypedDict):
    dispute: str
    status: str


class DisputeReply(_DisputeStatus):
    """`warnings` is there only if there are any. The command was carried out all the same."""

    warnings: NotRequired[list[str]]


class NewDisputeReply(DisputeReply):
    """`coup` is empty if none was given."""

    coup: str


class DisputeTerms(_DisputeStatus):
    """`due` is the last day for a decision, and `report_from` the regulator's threshold.

    Both are null unless the controls set them when the dispute was opened.
    """

    coups: list[str]
    customer: str | None
    table: str | None
    at: Time | None
    claimed: Money | None
    opened: Time
    decided: Time | None
    explanation: str | None
    due: Day | None
    overdue: bool
    report_from: Money | None
    must_tell_regulator: bool
    regulator_told: Time | None


class DisputeView(DisputeTerms):
    """`coup` is the first of `coups`, or empty."""

    coup: str
    note: str
    opened_by: str
    decided_by: str | None
    event: int


class DisputeEntry(TypedDict):
    """For a tie or a claim, `note` is the coup, the customer or the amount."""

    time: Time
    actor: str
    entry: str
    note: str


class DisputeFile(DisputeView):
    """A dispute with its notes and corrections."""

    entries: list[DisputeEntry]
    corrections: list[CorrectionView]


class OwedAndPaid(TypedDict):
    """Net gains, after commission: what the rules give as things stand, and what the table paid."""

    owed: Money
    paid: Money
    difference: Money


class DisputedCoup(TypedDict):
    """A coup as it stands. `money` and the stacks are the complainant's, if they took part."""

    coup: str
    time: Time
    game: str
    preset: str
    status: str
    cards: list[CardView]
    totals: dict[str, int]
    results: dict[str, str]
    wagers: list[WagerView]
    cards_as_played: list[CardView]
    rules: list[str]
    shuffle: str
    same_result: bool | None
    differences: list[str]
    money: OwedAndPaid | None
    stack_before: Money | None
    stack_after: Money | None


class CoupChange(TypedDict):
    coup: str
    change: Money


class CorrectionNotice(TypedDict):
    """What one correction did to one customer's money. It names nobody else."""

    correction: str
    action: str
    dispute: str | None
    customer: str
    time: Time
    change: Money
    coups: list[CoupChange]
    balance_before: Money
    balance_after: Money
    debt_before: Money
    debt_after: Money


class InternalPart(TypedDict):
    """What a customer's copy leaves out."""

    entries: list[DisputeEntry]
    corrections: list[CorrectionView]


class DisputeStatement(DisputeTerms):
    """All that a dispute's PDF prints. `money` is the total of its coups'.

    `notices` are the corrections that moved the complainant's money, and `corrected` is their sum
    within this dispute. `internal` is null in a customer's copy.
    """

    money: OwedAndPaid | None
    corrected: Money
    played: list[DisputedCoup]
    notices: list[CorrectionNotice]
    internal: InternalPart | None
