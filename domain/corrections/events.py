"""The corrections of one coup, shoe or account. They share a stream, so that two cannot race."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .. import ledger
from ..cards import Card
from ..events import Aggregate, Event, Posting, Value
from ..refusal import Refusal
from ..table.coup_events import PlayedCard, Result, Wager
from ..table.state import Hand

#: ``command`` is any other command that waits for a second person.
Kind = Literal["void", "resettle", "unwind", "reverse", "adjust", "write_off", "undo", "command"]
#: With more parties than this, a preview gives all the customers as one.
_MOST_PARTIES = 100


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
    #: To reverse: the cage transfer, fill or credit.
    reverses: str | None = None
    #: For a command: its name, and the hash of its fields, as ``identity`` if they are personal.
    command: str | None = None
    details: str | None = None
    identity: str | None = None
    #: To undo: the approved correction.
    undoes: str | None = None
    #: To undo a reversal: the transfer that it reversed.
    restores: str | None = None
    #: To undo a forfeiture: its transfers.
    refunds: tuple[str, ...] = ()
    #: What each customer could not have paid when it was asked for. Null in format 1.
    debts: tuple[Change, ...] | None = None
    #: To undo: how much of each customer's debt it would then have cancelled.
    debts_cancelled: tuple[Change, ...] = ()
    #: To write off a marker, or to undo that: its number.
    marker: str | None = None

    def apply(self, file: "Corrections") -> None:
        file.requests, file.pending = file.requests + 1, self


class CorrectionApproved(Event):
    """A second person approved it. Its transfers follow in the same save."""

    topic = "corrections.approved"

    correction: str
    #: Whether the approver had signed in at the identity provider, and not with a token.
    via_provider: bool = False
    #: The correction that this one undoes, if any.
    undoes: str | None = None
    #: What became each customer's debt. Null in format 1, where only the transfers say.
    debts: tuple[Change, ...] | None = None
    #: How much of each customer's debt an undo cancelled.
    debts_cancelled: tuple[Change, ...] = ()

    def apply(self, file: "Corrections") -> None:
        request, file.pending = file.pending, None
        if request is None:
            return
        file.approved[request.correction] = request
        file.reversed += filter(None, (request.reverses, *request.refunds))
        if request.undoes:
            file.undone[request.undoes] = request.correction
        # A fill or credit is posted again as a new transfer, so the first one stays reversed.
        if request.restores in file.reversed and request.restores.startswith("cage."):
            file.reversed.remove(request.restores)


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
    #: For an undo, the correction that no longer stands. ``settlement`` is what came before it.
    undoes: str | None = None

    def apply(self, file: "Corrections") -> None:
        if self.undoes:
            file.settlements.pop(self.undoes, None)
        else:
            file.settlements[self.correction] = self.settlement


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
    """A miskeyed cage transfer, which ``reference`` names, was undone.

    When the reversal itself is undone, ``reference`` is ``undo`` and a space before that name.
    """

    topic = "corrections.reversal_posted"
    kind = "reversal"

    reference: str


class AdjustmentPosted(CorrectingPosting):
    """The house gave to an account, or took from it."""

    topic = "corrections.adjustment_posted"
    kind = "adjustment"


class WriteOffPosted(CorrectingPosting):
    """The house gave up a debt, or in an undo claims it again."""

    topic = "corrections.write_off_posted"
    kind = "write_off"


@dataclass(kw_only=True)
class Corrections(Aggregate):
    """Named after its subject: ``T3-12-45``, ``T3-12``, ``T3``, ``C7`` or ``CONTROLS``."""

    kind = "corrections"

    requests: int = 0
    pending: CorrectionRequested | None = None
    #: The approved requests by id, oldest first.
    approved: dict[str, CorrectionRequested] = field(default_factory=dict)
    #: For each correction that has been undone, the one that undid it.
    undone: dict[str, str] = field(default_factory=dict)
    #: For a coup, the result of each correction that has not been undone, oldest first.
    settlements: dict[str, Settlement] = field(default_factory=dict)
    reversed: list[str] = field(default_factory=list)

    @property
    def standing(self) -> Settlement | None:
        """How a corrected coup stands. None if it stands as played."""
        return next(reversed(self.settlements.values()), None)

    def in_force(self, action: Kind) -> list[CorrectionRequested]:
        """The approved corrections of a kind that have not been undone."""
        requests = self.approved.values()
        return [r for r in requests if r.action == action and r.correction not in self.undone]

    @property
    def next_id(self) -> str:
        return f"{self.name}.{self.requests + 1}"

    def next_transfer(self) -> str:
        return f"fix.{self.name}.{self.version + 1}"


def require_none_pending(file: Corrections) -> None:
    if file.pending:
        raise Refusal("correction_pending", f"approve or reject {file.pending.correction} first")


def parties_to(posting: Posting) -> tuple[str, str]:
    """Who gives and who gets. A coup's correction pays a guest, or collects from one, in chips."""
    customer = posting.customer if isinstance(posting, CorrectionPosted) else None
    in_chips = customer if customer and ledger.is_guest(customer) else ledger.CHIPS
    giver, getter = (
        in_chips if side == ledger.CHIPS else ledger.party_of(side)
        for side in (posting.debit, posting.credit)
    )
    return giver, getter


def changes_of(postings: Iterable[Posting]) -> tuple[Change, ...]:
    """What some transfers come to for each party."""
    nets = Counter[str]()
    for posting in postings:
        giver, getter = parties_to(posting)
        nets[giver] -= posting.amount
        nets[getter] += posting.amount
    if len(nets) > _MOST_PARTIES:
        for customer in [party for party in nets if ":" not in party]:
            nets["all:customers"] += nets.pop(customer)
    return tuple(Change(party=party, amount=net) for party, net in sorted(nets.items()) if net)
