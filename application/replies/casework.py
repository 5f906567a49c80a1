"""The review queue, and compliance's cases. A note or a reason is null once it is erased."""

from typing import Literal

from typing_extensions import TypedDict

from .values import Day, Money, Time

CaseStatus = Literal["open", "awaiting_confirmation", "awaiting_filing", "closed"]


class ReviewReply(TypedDict):
    """The alerts that the command dismissed or restored."""

    alerts: list[str]


class CaseReply(TypedDict):
    case: str
    status: CaseStatus
    owner: str
    due: Day


class AlertSummary(TypedDict):
    """`size` rises when the alert grows. It compares only with sizes of the same pattern."""

    alert: str
    kind: str
    gaming_day: Day
    time: Time
    people: list[str]
    tables: list[str]
    explanation: str
    size: int


class ReviewStep(TypedDict):
    """What an officer did with some alerts of one pattern. `alert` is the latest of them."""

    time: Time
    officer: str
    step: Literal["dismissed", "restored", "added_to_case", "taken_off_case"]
    alert: str
    kind: str
    people: list[str]
    alerts: list[str]
    case: str | None
    reason: str | None


class QueueEntry(AlertSummary):
    """A pattern that waits, told by its latest alert. `alerts` are all that wait, oldest first.

    It is `grown` if it was dismissed or added to a case, and has gone on since.
    """

    state: Literal["new", "grown", "restored"]
    first_day: Day
    days_waiting: int
    alerts: list[AlertSummary]
    last_review: ReviewStep | None


class ReviewQueue(TypedDict):
    patterns: list[QueueEntry]


class AlertReview(AlertSummary):
    """An alert, whether it waits, and every review of its pattern, oldest first."""

    waiting: bool
    dismissed: bool
    cases: list[str]
    history: list[ReviewStep]


class CaseSummary(CaseReply):
    """`note` is the one that it was opened with, and `outcome` a confirmed decision's."""

    overdue: bool
    detected: Day
    opened: Time
    opened_by: str
    people: list[str]
    alerts: list[str]
    outcome: Literal["report", "no_report"] | None
    note: str | None


class CaseDecision(TypedDict):
    number: int
    outcome: Literal["report", "no_report"]
    reason: str | None
    author: str
    time: Time
    confirmed_by: str | None
    confirmed: Time | None


class CaseFiling(TypedDict):
    """A suspicious activity report, and the decision that called for it."""

    decision: int
    number: str
    filed_on: Day


class CaseStep(TypedDict):
    """`what` says it in a sentence, and `text` is the officer's note or reason."""

    time: Time
    officer: str
    step: str
    what: str
    text: str | None
    erased: bool


class CaseCoup(TypedDict):
    coup: str
    gaming_day: Day


class CaseTransfer(TypedDict):
    transfer: str
    gaming_day: Day
    time: Time
    kind: str
    person: str | None
    table: str | None
    amount: Money


class AlertStake(TypedDict):
    person: str
    spot: str
    amount: Money
    net: Money


class AlertCoup(TypedDict):
    """`stakes` are those of the alert's people, or all if it names nobody or only the banker."""

    coup: str
    time: Time
    table: str
    banker: str
    stakes: list[AlertStake]


class AlertTransfer(CaseTransfer):
    debit_account: str
    credit_account: str


class AlertDetails(AlertSummary):
    """`transfers` are its people's on the days that it covers, except stakes and settlements."""

    coups: list[AlertCoup]
    transfers: list[AlertTransfer]


class CaseFile(CaseSummary):
    """`decision` is the one that waits or stands. Earlier ones are in `history`, with the notes."""

    alert_details: list[AlertSummary]
    coups: list[CaseCoup]
    transfers: list[CaseTransfer]
    decision: CaseDecision | None
    filings: list[CaseFiling]
    history: list[CaseStep]


class MoneyLine(TypedDict):
    """The transfers of one kind and tender that stand. `label` says it in words."""

    label: str
    kind: str
    tender: str | None
    amount: Money
    transfers: list[str]


class MoneyMovement(CaseTransfer):
    """One that was reversed counts in no sum."""

    direction: Literal["in", "out", "other"]
    label: str
    tender: str | None
    reference: str | None
    reversed: bool


class PlayTotals(TypedDict):
    """Settled coups, as first settled. `at_risk` leaves out Player and Banker stakes that cancel.

    A banker's `staked` is what was staked against them.
    """

    coups: int
    staked: Money
    at_risk: Money
    net: Money


class PlayLine(PlayTotals):
    gaming_day: Day
    person: str
    table: str
    game: str
    role: Literal["bettor", "banker"]


class MoneyFlow(TypedDict):
    """`other` is money that did not cross the cage or go into a drop box, such as a marker.

    `risked_percent` is `at_risk` as a share of `total_in`, and null if nothing came in.
    """

    money_in: list[MoneyLine]
    total_in: Money
    play: PlayTotals
    risked_percent: int | None
    money_out: list[MoneyLine]
    total_out: Money
    other: list[MoneyLine]


class PersonMoney(MoneyFlow):
    """`guests` were identified as this person, and their money counts here."""

    person: str
    guests: list[str]


class CaseMoney(MoneyFlow):
    """How the money of a case's people came in, what was risked, and how it left."""

    case: str
    first_day: Day
    last_day: Day
    people: list[PersonMoney]
    movements: list[MoneyMovement]
    play_by_day: list[PlayLine]
