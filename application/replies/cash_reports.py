"""Currency transaction reports, their filings, and the multiple transaction log."""

from typing import Literal

from typing_extensions import TypedDict

from .values import Day, Money, Time

Status = Literal["due", "overdue", "filed", "changed", "not_due"]


class CashReportView(TypedDict):
    """`cash_in` and `cash_out` are all the day's cash. `reported_in` and `reported_out` are the
    same where above the threshold, and otherwise 0. `changed` means changed since it was filed.
    """

    report: str
    gaming_day: Day
    customer: str
    status: Status
    cash_in: Money
    cash_out: Money
    reported_in: Money
    reported_out: Money
    due: Day
    number: str | None
    filed_on: Day | None


class CashCategoryView(TypedDict):
    direction: Literal["in", "out"]
    place: Literal["cage", "tables"]
    category: str
    amount: Money


class CashTransferView(TypedDict):
    """`guest` is the guest's id under which it was keyed, if it was."""

    transfer: str
    time: Time
    direction: Literal["in", "out"]
    category: str
    amount: Money
    table: str | None
    guest: str | None
    reference: str | None
    actor: str


class FilingStep(TypedDict):
    step: Literal["filed", "amended", "taken_back"]
    time: Time
    actor: str
    number: str | None
    filed_on: Day | None
    reported_in: Money | None
    reported_out: Money | None
    reason: str | None


class CashWorksheet(CashReportView):
    """`as_of` is the last event of the venue's log that it covers.

    `lacks` names the identity's missing fields, and `faults` says which do not fit the form.
    `amends` is the number of a filing that already holds some of this cash.
    """

    as_of: int
    provisional: bool
    threshold: Money
    identity: dict[str, str | None]
    lacks: list[str]
    faults: list[str]
    changes: list[str]
    amends: str | None
    categories: list[CashCategoryView]
    transactions: list[CashTransferView]
    history: list[FilingStep]


class CashLogEntry(CashTransferView):
    """A transfer, with its person's totals for the day. `who` is a name or a description."""

    gaming_day: Day
    customer: str
    who: str | None
    day_in: Money
    day_out: Money


class FilingReply(TypedDict):
    """The filing that stands, if any."""

    report: str
    number: str | None
    filed_on: Day | None


class CashLimitsView(TypedDict):
    threshold: Money
    log_from: Money
    due_days: int


class FilerReply(TypedDict):
    """The fields that a batch file needs and the filer's details lack."""

    lacks: list[str]


class CashSettingsView(CashLimitsView, FilerReply):
    """The limits are today's."""

    filer: dict[str, str]
