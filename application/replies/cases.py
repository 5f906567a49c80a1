"""Corrections, and requests that wait for a second person."""

from typing import NotRequired

from typing_extensions import TypedDict

from .coups import CardView
from .values import Card, Money, Time


class ChangeView(TypedDict):
    """Until a correction is decided, `becomes_debt` is the part that its party could not pay.

    In an approved correction's file, `became_debt` is the part that did become a debt. For the
    party `debt:C7`, an amount above zero lowers that debt. In an undo, `cancels_debt` is the part
    that goes to the debt which the correction made.
    """

    party: str
    amount: Money
    becomes_debt: NotRequired[Money]
    became_debt: NotRequired[Money]
    cancels_debt: NotRequired[Money]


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


class Standing(TypedDict):
    """How a coup stands. `supplied` gives the positions of the cards that staff typed."""

    void: bool
    cards: list[CardView]
    supplied: list[int]
    totals: dict[str, int]
    results: dict[str, str]


class CardChange(TypedDict):
    """`before` or `after` is null where the card is not drawn."""

    position: int
    hand: str
    before: Card | None
    after: Card | None


class Effects(TypedDict, total=False):
    """What a correction does to its coup, or to the `coups` of its shoe."""

    before: Standing
    after: Standing
    changed_cards: list[CardChange]
    coups: list[str]
    coups_voided: int
    coups_restored: int
    warnings: list[str]


class TransferView(TypedDict):
    transfer: str
    coup: str | None
    debit: str
    credit: str
    amount: Money


class _MoneyMoved(CorrectionReply):
    action: str
    changes: list[ChangeView]


class CorrectionPreview(_MoneyMoved, Effects):
    """What a correction changes: money by party, and cards, hands and winner."""


class CorrectionView(_MoneyMoved):
    """For a command that waited for a second person, `action` is that command's name.

    A correction that has been undone stays `approved`, and `undone_by` names its undo.
    """

    subject: str
    dispute: str | None
    reason: str
    cards: list[Card]
    reverses: str | None
    undoes: str | None
    undone_by: str | None
    requested: Time
    requested_by: str
    decided: Time | None
    decided_by: str | None
    rejection: str | None
    event: int


class CorrectionFile(CorrectionView, Effects):
    """`differences` is empty if they say who somebody is, and the reader may not know that.

    `before` is the coup as it stood when this was asked for. `transfers` leaves out what a
    command that waited posted, and the reversal of a fill or credit. While it waits, `debt` is
    the total that would become debt, which `correction.approve` can be given.
    """

    differences: list[DifferenceView]
    debt: Money | None
    dispute_status: str | None
    dispute_coups: list[str]
    transfers: list[TransferView]
