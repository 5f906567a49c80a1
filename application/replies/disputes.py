"""Disputes."""

from typing_extensions import TypedDict

from .cases import CorrectionView
from .values import Time


class DisputeReply(TypedDict):
    dispute: str
    status: str


class NewDisputeReply(DisputeReply):
    coup: str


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
