"""Gaming days as an auditor sees them, and the replies of the commands that close one.

Nothing here holds a person's name. Staff and customers appear by their ids.
"""

from typing import Literal

from typing_extensions import TypedDict

from ...domain.days.record import FlagKind
from .cases import MayWait
from .values import Day, Money, Time

DayStatus = Literal["open", "ended", "prepared", "signed"]
ExceptionKind = FlagKind


class DaySummary(TypedDict):
    """`events` counts the log's events of that gaming day. A day is `open` until it is ended."""

    day: Day
    status: DayStatus
    events: int


class ExceptionRows(TypedDict):
    """Where an exception's rows are: in a report with filters, or in a coup or a correction.

    `table` and `event` (a position in the log) are given wherever it has one.
    """

    report: str | None
    filters: dict[str, str]
    coup: str | None
    correction: str | None
    table: str | None
    event: int | None


class Explanation(TypedDict):
    """The latest note on an exception. Exceptions that share a note have the same `number`."""

    number: int
    note: str
    by: str
    time: Time


class DayException(TypedDict):
    """Something that must be explained before the day is signed.

    `title` is its kind in words, and `message` a sentence. `day.explain` takes the `id`.
    """

    id: str
    kind: ExceptionKind
    title: str
    message: str
    explained: bool
    explanation: Explanation | None
    leads_to: ExceptionRows


class CountVersion(TypedDict):
    """An agreed count or an amendment, with its two people. Only an amendment has a `reason`."""

    closer: Money
    drop: Money
    by: list[str]
    time: Time
    reason: str | None
    after_signing: bool


class TableCount(TypedDict):
    """How a table's count stands today. `history` is oldest first, so its last entry stands.

    `counted_by` lists who has sent figures. Those are not shown until two people agree.
    """

    table: str
    status: Literal["not_counted", "waiting", "differs", "agreed", "amended"]
    counted_by: list[str]
    history: list[CountVersion]


class GameResult(TypedDict):
    """`closer`, `drop` and `win` are as counted, or as computed where there is no count.

    Where the house banks, win = closer + credits + drop - opener - fills. `hold` is win over drop,
    as a percentage such as 31.25, and null with no drop. `over_short` is `win` less
    `computed_win`, so a shortage is negative.

    A table that tracks no bets has no `computed_win` or `over_short`, and whatever only a count
    can give is null until that count is agreed. A total has no null but `hold`.
    """

    opener: Money | None
    fills: Money
    credits: Money
    closer: Money | None
    drop: Money | None
    win: Money | None
    hold: str | None
    computed_win: Money | None
    over_short: Money | None


class ToDate(TypedDict):
    """Sums over the gaming days from `since`. `revenue` is `win` plus `fees`.

    `drop`, `win` and `hold` are of the tables that the house banks. `over_short` is of all tables,
    and is already part of `win` and `fees`. So are amendments of signed days, in the period
    in which they were posted.
    """

    since: Day
    drop: Money
    win: Money
    hold: str | None
    fees: Money
    revenue: Money
    over_short: Money


class TableResult(GameResult):
    """One table's row of the master game report.

    Where customers bank, `house_banked` is false, `win` is the house's fee, and `hold` is null.
    `cash_drop` and `markers` are the recorded parts of the drop. `mispays` is part of the win.
    """

    table: str
    house_banked: bool
    tracks_bets: bool
    has_activity: bool
    counted: bool
    turnover: Money
    cash_drop: Money
    markers: Money
    mispays: Money
    computed_closer: Money | None
    computed_drop: Money | None
    counted_closer: Money | None
    counted_drop: Money | None
    month_to_date: ToDate
    year_to_date: ToDate


class RegisterEntry(TypedDict):
    """A fill or a credit, or the reversal of one, which has `reverses` in place of a slip."""

    transfer: str
    time: Time
    table: str
    kind: Literal["fill", "credit", "fill_reversal", "credit_reversal"]
    amount: Money
    slip: str | None
    reverses: str | None
    actor: str
    event: int


class CustomerMoney(TypedDict):
    """The money of customers and guests. `withdrawals` and `chips_out` go out, and the rest in.

    `brought_in` is cash and chips. `markers` is drawn less repaid, and `win_or_loss` has mispays.
    """

    opening: Money
    deposits: Money
    withdrawals: Money
    brought_in: Money
    chips_out: Money
    markers: Money
    win_or_loss: Money
    adjustments: Money
    closing: Money


class CustomerRow(CustomerMoney):
    customer: str


class Balances(TypedDict):
    """`opening` and `closing` are credits less debits."""

    opening: Money
    debit: Money
    credit: Money
    closing: Money


class BalanceRow(Balances):
    account: str


class DayFigures(TypedDict):
    """What the two signatures cover. `hash` is null while the day is open.

    `total` sums the tables that the house banks, `fees` is what the house took where customers
    bank, and `revenue` is both. `over_short` is of all tables. `amendments` is what this day
    posted for days that were already signed, which is in none of those four.
    `unknown_wins` names the tables that track no bets and lack a count. They are in no total.
    `customers` lists those whose money moved, and `customers_total` is of all customers.
    """

    hash: str | None
    tables: list[TableResult]
    total: GameResult
    unknown_wins: list[str]
    fees: Money
    revenue: Money
    over_short: Money
    amendments: Money
    month_to_date: ToDate
    year_to_date: ToDate
    register: list[RegisterEntry]
    customers: list[CustomerRow]
    customers_total: CustomerMoney
    trial_balance: list[BalanceRow]
    trial_balance_total: Balances


class Signature(TypedDict):
    """`figures` is the SHA-256 of the figures that they put their name to."""

    staff: str
    time: Time
    figures: str
    event: int


class DayPosting(TypedDict):
    """A transfer that concerns this day, posted on `posted_on`. A shortage or a loss is negative.

    `kind` is `over_short`, `unrecorded_drop`, `drop_counted` or `counted_win`.
    """

    transfer: str
    kind: str
    table: str
    amount: Money
    posted_on: Day
    after_signing: bool


class DayView(DaySummary):
    """One day, and what stands between it and a signature.

    `obstacles` are sentences, in the order in which to deal with them; a signed day has none.
    `next_step` is what can be done now: `wait` is for the cut-off or for an earlier day, and null
    means nothing, as for a signed day or one before `first_day`, the first that the venue signs.
    A signed day's `figures` and `exceptions` never change. `counts`, `postings` (of over and
    short), `drop_and_win_postings` and
    `later_findings` (what `verify` found after the signature) show what was learnt since.
    """

    starts: Time
    ends: Time
    first_day: Day | None
    obstacles: list[str]
    next_step: Literal["wait", "choose_first_day", "prepare", "explain", "sign"] | None
    checked: bool
    figures: DayFigures
    exceptions: list[DayException]
    counts: list[TableCount]
    postings: list[DayPosting]
    drop_and_win_postings: list[DayPosting]
    later_findings: list[str]
    prepared: Signature | None
    signed: Signature | None


class DayCheckpoint(TypedDict):
    """The first signed checkpoint that covers all the day's events. `note` is its full text."""

    size: int
    root: str
    note: str


class DayBook(DaySummary):
    """All that an ended day's book prints. Once the day is signed, none of it changes.

    Until then it is a draft. `counts` stops at the signature. `closing` is the digest of the
    day's closing.
    """

    venue: str
    currency: str
    starts: Time
    ends: Time
    figures: DayFigures
    exceptions: list[DayException]
    counts: list[TableCount]
    prepared: Signature | None
    signed: Signature | None
    closing: str
    checkpoint: DayCheckpoint | None


class FirstDayReply(TypedDict):
    first_day: Day


class ExplainedReply(TypedDict):
    """`unexplained` counts the day's exceptions that still need an explanation."""

    day: Day
    explained: list[str]
    unexplained: int


class SignedReply(TypedDict):
    """`figures` is the SHA-256 of the day's figures."""

    day: Day
    status: DayStatus
    figures: str


class PreparedReply(SignedReply):
    """`posted` is the over or short that this command posted, for all tables together."""

    posted: Money
    unexplained: int


class CountAmendmentReply(MayWait):
    table: str
    day: Day
