"""Who held the bank and the shoe, and who was offered them. The money is in the ledger."""

from ...domain.events import Recorded
from ...domain.games.banked.tenure_events import (
    BankOffered,
    OfferAccepted,
    OfferPassedOver,
    OffersLapsed,
)
from ...domain.games.banque.events import BidJudged, BidMade
from ...domain.games.punto_banco.ceremony import HolderSkipped, ShoeReleased, ShoeTaken
from ...domain.table.floor_events import ClosingBegun, TenureBegun, TenureEnded
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp, table_of

STARTS = Sheet("tenure_start_rows", "tenure_starts")
ENDS = Sheet("tenure_end_rows", "tenure_ends")
OFFERS = Sheet("offer_step_rows", "offer_steps")
HOLDINGS = Sheet("holding_step_rows", "holding_steps")


class Rotation(Projection):
    name = "rotation"
    sheets = (STARTS, ENDS, OFFERS, HOLDINGS)

    def handlers(self) -> dict[str, Handler]:
        return {
            TenureBegun.topic: _begun,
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


def _cell(value: str | int | None) -> str:
    if isinstance(value, bool):
        return "t" if value else "f"
    return NULL if value is None else str(value)


def _line(recorded: Recorded, *values: str | int | None) -> str:
    place = f"{recorded.position}\t{table_of(recorded)}\t{stamp(recorded.time)}\t{recorded.day}"
    return "\t".join([place, *map(_cell, values)]) + "\n"


def _begun(recorded: Recorded, event: TenureBegun, rows: Rows) -> None:
    who = (event.banker, event.seat, event.acquired_by)
    rows[STARTS].append(_line(recorded, event.tenure, event.game, *who))


def _ended(recorded: Recorded, event: TenureEnded, rows: Rows) -> None:
    rows[ENDS].append(_line(recorded, event.tenure, event.ended_by, event.closing))


def _offer_step(recorded: Recorded, step: str, terms: str | None, reason: str | None = None) -> str:
    """Whatever the event does not say is null."""
    fields = recorded.event.__dict__
    given = map(fields.get, ("tenure", "seat", "customer", "amount", "open_bank"))
    return _line(recorded, step, terms, reason, *given)


def _offered(recorded: Recorded, event: BankOffered, rows: Rows) -> None:
    rows[OFFERS].append(_offer_step(recorded, "offered", event.terms))


def _accepted(recorded: Recorded, event: OfferAccepted, rows: Rows) -> None:
    rows[OFFERS].append(_offer_step(recorded, "accepted", event.terms))


def _passed_over(recorded: Recorded, event: OfferPassedOver, rows: Rows) -> None:
    step, reason = ("declined", None) if event.because == "declined" else ("skipped", event.because)
    rows[OFFERS].append(_offer_step(recorded, step, event.terms, reason))


def _lapsed(recorded: Recorded, event: OffersLapsed, rows: Rows) -> None:
    rows[OFFERS].append(_offer_step(recorded, "lapsed", event.terms))


def _bid(recorded: Recorded, _: BidMade, rows: Rows) -> None:
    rows[OFFERS].append(_offer_step(recorded, "bid", "auction"))


def _judged(recorded: Recorded, event: BidJudged, rows: Rows) -> None:
    verdict = event.verdict
    step, reason = (verdict, None) if verdict in ("won", "outbid") else ("skipped", verdict)
    rows[OFFERS].append(_offer_step(recorded, step, "auction", reason))


def _closing(recorded: Recorded, _: ClosingBegun, rows: Rows) -> None:
    """It ends any offer or auction, with no other event to say so."""
    rows[OFFERS].append(_offer_step(recorded, "table_closed", None))


def _taken(recorded: Recorded, event: ShoeTaken, rows: Rows) -> None:
    rows[HOLDINGS].append(_line(recorded, "taken", event.customer, event.seat, event.coup, None))


def _skipped(recorded: Recorded, event: HolderSkipped, rows: Rows) -> None:
    who = (event.customer, event.seat)
    rows[HOLDINGS].append(_line(recorded, "skipped", *who, event.coup, event.because))


def _released(recorded: Recorded, event: ShoeReleased, rows: Rows) -> None:
    rows[HOLDINGS].append(_line(recorded, "released", event.customer, None, None, event.because))
