"""Replies about the casework log itself."""

from typing_extensions import TypedDict

from .values import Time
from .venue import FindingView


class CaseworkVerification(TypedDict):
    """`found` counts everything, and `findings` holds the earliest. Keep `checkpoint` elsewhere."""

    ok: bool
    events: int
    checkpoint: str
    found: int
    findings: list[FindingView]
    notes: list[FindingView]


class CaseworkAccess(TypedDict):
    time: Time
    actor: str
    activity: str
    subject: str


class CaseworkAccessList(TypedDict):
    """Oldest first."""

    items: list[CaseworkAccess]


class CaseworkTextsErased(TypedDict):
    erased: int


class CaseworkLossesExplained(TypedDict):
    checkpoints: list[str]
