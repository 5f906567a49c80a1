"""The corrections of one coup, shoe or account. They share a stream, so that two cannot race."""

from dataclasses import dataclass, field
from typing import Literal

from ..cards import Card
from ..events import Aggregate, Event, Posting, Value
from ..table.coup_events import PlayedCard, Result, Wager
from ..table.state import Hand

Kind = Literal["void", "resettle", "unwind", "reverse", "adjust", "write_off"]


class Change(Value):
    """What a correction gives to a party, or with a minus takes: a customer, or a house account."""

    party: str
    amount: int


class Settlement(Value):
    """How a coup stands. A void one has no totals or results, and every net is 0."""

    void: bool
    cards: tuple[PlayedCard, ...]
    totals: dict[Hand, int]
    results: dict[Hand, Result]
    wagers: tuple[Wager, ...]
    levy: int


class CorrectionRequested(Event):
    """Somebody asked for a correction. ``changes`` is the preview that an approver signs."""

    topic = "corrections.requested"

    correction: str
    action: Kind
    requested_by: str
    reason: str
    dispute: str | None
    changes: tuple[Change, ...]
    #: To settle again: the faces of the coup's cards, in the order that they left the shoe.
    cards: tuple[Card, ...] = ()
    #: To reverse: the cage transfer.
    reverses: str | None = None

    def apply(self, file: "Corrections") -> None:
        file.requests, file.pending = file.requests + 1, self


class CorrectionApproved(Event):
    """A second person approved it. Its transfers follow in the same save."""

    topic = "corrections.approved"

    correction: str

    def apply(self, file: "Corrections") -> None:
        if file.pending and file.pending.reverses:
            file.reversed.append(file.pending.reverses)
        file.pending = None


class CorrectionRejected(Event):
    """It was turned down or withdrawn, and moved nothing."""

    topic = "corrections.rejected"

    correction: str
    reason: str

    def apply(self, file: "Corrections") -> None:
        file.pending = None


class CoupCorrected(Event):
    """The coup now stands as ``settlement`` says. Its original events are as they were."""

    topic = "corrections.coup_corrected"

    correction: str
    coup: str
    settlement: Settlement
    changes: tuple[Change, ...]

    def apply(self, file: "Corrections") -> None:
        file.standing = self.settlement


class CorrectingPosting(Posting):
    correction: str
    table: str | None
    coup: str | None
    customer: str | None


class CorrectionPosted(CorrectingPosting):
    """Money moved to put a coup right."""

    topic = "corrections.correction_posted"
    kind = "correction"


class ReversalPosted(CorrectingPosting):
    """A miskeyed cage transfer, which ``reference`` names, was undone."""

    topic = "corrections.reversal_posted"
    kind = "reversal"

    reference: str


class AdjustmentPosted(CorrectingPosting):
    """The house gave to an account, or took from it."""

    topic = "corrections.adjustment_posted"
    kind = "adjustment"


class WriteOffPosted(CorrectingPosting):
    """The house gave up a debt."""

    topic = "corrections.write_off_posted"
    kind = "write_off"


@dataclass(kw_only=True)
class Corrections(Aggregate):
    """Named after its subject: ``T3-12-45``, ``T3-12`` or ``C7``."""

    kind = "corrections"

    requests: int = 0
    pending: CorrectionRequested | None = None
    #: For a coup that has been corrected, how it stands now.
    standing: Settlement | None = None
    reversed: list[str] = field(default_factory=list)

    def next_transfer(self) -> str:
        return f"fix.{self.name}.{self.version + 1}"
