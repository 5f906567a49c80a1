"""Disputes and corrections."""

from typing import NotRequired

from typing_extensions import TypedDict

from .values import Card, Money, Time


class DisputeReply(TypedDict):
    dispute: str
    status: str


class NewDisputeReply(DisputeReply):
    coup: str


class ChangeView(TypedDict):
    """Until a correction is decided, `becomes_debt` is the part that its party could not pay."""

    party: str
    amount: Money
    becomes_debt: NotRequired[Money]


class CorrectionReply(TypedDict):
    correction: str
    status: str


class CorrectionPreview(CorrectionReply):
    action: str
    changes: list[ChangeView]


class CorrectionView(CorrectionPreview):
    subject: str
    dispute: str | None
    reason: str
    cards: list[Card]
    reverses: str | None
    requested: Time
    requested_by: str
    decided: Time | None
    decided_by: str | None
    rejection: str | None
    event: int


class DisputeView(NewDisputeReply):
    customer: str | None
    note: str
    opened: Time
    opened_by: str
    decided: Time | None
    decided_by: str | None
    event: int


class DisputeEntry(TypedDict):
    time: Time
    actor: str
    entry: str
    note: str


class DisputeFile(DisputeView):
    """A dispute with its notes and corrections."""

    entries: list[DisputeEntry]
    corrections: list[CorrectionView]
