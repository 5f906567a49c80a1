"""Corrections, and requests that wait for a second person."""

from typing import NotRequired

from typing_extensions import TypedDict

from .values import Card, Money, Time


class ChangeView(TypedDict):
    """Until a correction is decided, `becomes_debt` is the part that its party could not pay."""

    party: str
    amount: Money
    becomes_debt: NotRequired[Money]


class DifferenceView(TypedDict):
    """Something other than money that a request would change."""

    what: str
    before: str
    after: str


class MayWait(TypedDict):
    """If the controls want a second person, nothing has changed yet and `status` is `pending`.

    `correction` is then the request, which `correction.approve` carries out.
    """

    correction: NotRequired[str]
    status: NotRequired[str]


class CorrectionReply(TypedDict):
    correction: str
    status: str


class CorrectionPreview(CorrectionReply):
    action: str
    changes: list[ChangeView]


class CorrectionView(CorrectionPreview):
    """For a command that waited for a second person, `action` is that command's name."""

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


class CorrectionFile(CorrectionView):
    """`differences` is empty if they say who somebody is, and the reader may not know that."""

    differences: list[DifferenceView]
