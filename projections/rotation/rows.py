"""Who held the bank and the shoe, and who was offered them. The money is in the ledger."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain import ledger
from ...domain.events import Posting, Recorded
from ...domain.games.banked.tenure_events import (
    BankOffered,
    OfferAccepted,
    OfferPassedOver,
    OffersLapsed,
)
from ...domain.games.banque.events import BidJudged, BidMade
from ...domain.games.punto_banco.ceremony import HolderSkipped, ShoeReleased, ShoeTaken
from ...domain.registry import EVENTS
from ...domain.table.coup_events import CoupEnded, CoupOpened
from ...domain.table.floor_events import ClosingBegun, TenureBegun, TenureEnded
from ...infrastructure.eventstore.recorder import NO_LIMIT
from ...infrastructure.postgres.database import Connection
from ..projection import Handler, Projection, ProjectionTable, name_of
from .totals import TenureTotalRow, TenureTotals


class TenureStartRow(NamedTuple):
    """A banker takes the bank."""

    event: int
    table_name: str
    time: datetime
    gaming_day: date
    tenure: int
    game: str
    banker: str
    seat: int | None
    acquired_by: str


class TenureEndRow(NamedTuple):
    """A banker gives up the bank, and takes back its closing sum."""

    event: int
    table_name: str
    time: datetime
    gaming_day: date
    tenure: int
    ended_by: str
    closing: int


class OfferStepRow(NamedTuple):
    """An offer of the bank or a bid for it, an answer, or the end of all that was on offer."""

    event: int
    table_name: str
    time: datetime
    gaming_day: date
    step: str
    terms: str | None
    reason: str | None
    tenure: int | None
    seat: int | None
    customer: str | None
    amount: int | None
    open_bank: bool | None


class HoldingStepRow(NamedTuple):
    """A customer takes the shoe, is skipped, or releases it."""

    event: int
    table_name: str
    time: datetime
    gaming_day: date
    step: str
    customer: str
    seat: int | None = None
    coup: str | None = None
    reason: str | None = None


class Rotation(Projection):
    name = "rotation"
    tables = (
        ProjectionTable(TenureStartRow, "tenure_start_rows", "tenure_starts"),
        ProjectionTable(TenureEndRow, "tenure_end_rows", "tenure_ends"),
        ProjectionTable(OfferStepRow, "offer_step_rows", "offer_steps"),
        ProjectionTable(HoldingStepRow, "holding_step_rows", "holding_steps"),
        ProjectionTable(TenureTotalRow, "tenure_total_rows", "tenure_totals"),
    )

    def __init__(self) -> None:
        self._totals = TenureTotals()

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        self._totals.clear()
        self._totals.fetch(connection, events, NO_LIMIT)

    def resume(self, connection: Connection, events: Sequence[Recorded], position: int) -> None:
        self._totals.fetch(connection, events, position)

    def handlers(self) -> dict[str, Handler]:
        totals = self._totals
        return {
            **{name: totals.posted for name, kind in EVENTS.items() if issubclass(kind, Posting)},
            **{name: totals.ended for name, kind in EVENTS.items() if issubclass(kind, CoupEnded)},
            CoupOpened.topic: totals.opened,
            TenureBegun.topic: self._begun,
            TenureEnded.topic: _ended,
            BankOffered.topic: _offered,
            OfferAccepted.topic: _accepted,
            OfferPassedOver.topic: _passed_over,
            OffersLapsed.topic: _lapsed,
            BidMade.topic: _bid,
            BidJudged.topic: _judged,
            ClosingBegun.topic: _closing,
            ShoeTaken.topic: _taken,
            HolderSkipped.topic: _skipped,
            ShoeReleased.topic: _released,
        }

    def _begun(self, recorded: Recorded, event: TenureBegun) -> Iterator[TenureStartRow]:
        self._totals.forget(ledger.bank(name_of(recorded), event.tenure - 1))
        yield TenureStartRow(
            event=recorded.position,
            time=recorded.time,
            gaming_day=recorded.day,
            table_name=name_of(recorded),
            tenure=event.tenure,
            game=event.game,
            banker=event.banker,
            seat=event.seat,
            acquired_by=event.acquired_by,
        )


def _ended(recorded: Recorded, event: TenureEnded) -> Iterator[TenureEndRow]:
    yield TenureEndRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        table_name=name_of(recorded),
        tenure=event.tenure,
        ended_by=event.ended_by,
        closing=event.closing,
    )


def _offer_step(
    recorded: Recorded, step: str, terms: str | None, reason: str | None = None
) -> OfferStepRow:
    """A column is null where the event has no such field."""
    fields = vars(recorded.event)
    return OfferStepRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        table_name=name_of(recorded),
        step=step,
        terms=terms,
        reason=reason,
        tenure=fields.get("tenure"),
        seat=fields.get("seat"),
        customer=fields.get("customer"),
        amount=fields.get("amount"),
        open_bank=fields.get("open_bank"),
    )


def _offered(recorded: Recorded, event: BankOffered) -> Iterator[OfferStepRow]:
    yield _offer_step(recorded, "offered", event.terms)


def _accepted(recorded: Recorded, event: OfferAccepted) -> Iterator[OfferStepRow]:
    yield _offer_step(recorded, "accepted", event.terms)


def _passed_over(recorded: Recorded, event: OfferPassedOver) -> Iterator[OfferStepRow]:
    step, reason = ("declined", None) if event.because == "declined" else ("skipped", event.because)
    yield _offer_step(recorded, step, event.terms, reason)


def _lapsed(recorded: Recorded, event: OffersLapsed) -> Iterator[OfferStepRow]:
    yield _offer_step(recorded, "lapsed", event.terms)


def _bid(recorded: Recorded, _: BidMade) -> Iterator[OfferStepRow]:
    yield _offer_step(recorded, "bid", "auction")


def _judged(recorded: Recorded, event: BidJudged) -> Iterator[OfferStepRow]:
    verdict = event.verdict
    step, reason = (verdict, None) if verdict in ("won", "outbid") else ("skipped", verdict)
    yield _offer_step(recorded, step, "auction", reason)


def _closing(recorded: Recorded, _: ClosingBegun) -> Iterator[OfferStepRow]:
    """Closing a table ends any offer or auction, and no other event records that."""
    yield _offer_step(recorded, "table_closed", None)


def _holding_step(recorded: Recorded, step: str, customer: str, **details: Any) -> HoldingStepRow:
    return HoldingStepRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        table_name=name_of(recorded),
        step=step,
        customer=customer,
        **details,
    )


def _taken(recorded: Recorded, event: ShoeTaken) -> Iterator[HoldingStepRow]:
    yield _holding_step(recorded, "taken", event.customer, seat=event.seat, coup=event.coup)


def _skipped(recorded: Recorded, event: HolderSkipped) -> Iterator[HoldingStepRow]:
    yield _holding_step(
        recorded, "skipped", event.customer, seat=event.seat, coup=event.coup, reason=event.because
    )


def _released(recorded: Recorded, event: ShoeReleased) -> Iterator[HoldingStepRow]:
    yield _holding_step(recorded, "released", event.customer, reason=event.because)
