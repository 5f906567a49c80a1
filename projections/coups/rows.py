"""The coup index: where each coup lies in its table's stream, and how it came out."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.corrections.events import CoupCorrected
from ...domain.events import Recorded
from ...domain.games.banked.coup_events import CallRefused
from ...domain.games.punto_banco.dealing_errors import ShoeResultDiffered
from ...domain.table.coup_events import (
    BetRefused,
    BetsClosed,
    CoupEnded,
    CoupOpened,
    CoupSettled,
    CoupVoided,
    StakeRefused,
)
from ..copy_text import Json
from ..projection import Handler, Projection, ProjectionTable, name_of


class OpeningRow(NamedTuple):
    """A coup as it was opened."""

    event: int
    coup: str
    table_name: str
    shoe: int
    number: int
    game: str
    preset: str
    tenure: int
    banker: str
    version: int
    rules_version: int
    time: datetime
    gaming_day: date
    dealer: str | None
    supervisor: str | None


class MomentRow(NamedTuple):
    """A moment by which a coup can be found: opened, closed, bet_refused, corrected or undone.

    The ``code`` of the last two is the correction that was applied, or that was undone.
    """

    event: int
    coup: str
    moment: str
    stream: str
    version: int
    time: datetime
    gaming_day: date
    dealer: str | None = None
    supervisor: str | None = None
    customer: str | None = None
    code: str | None = None


class EndingRow(NamedTuple):
    """How a coup first ended: settled or void."""

    event: int
    coup: str
    version: int
    time: datetime
    gaming_day: date
    status: str
    cards: Json
    totals: Json
    results: Json
    levy: int
    bank_before: int
    bank_after: int
    open_bank: bool | None


class WagerRow(NamedTuple):
    """One stake of an ended coup."""

    event: int
    place: int
    coup: str
    customer: str
    spot: str
    stake: int
    net: int


class CoupIndex(Projection):
    name = "coups"
    tables = (
        ProjectionTable(OpeningRow, "opening_rows", "coup_openings"),
        ProjectionTable(MomentRow, "moment_rows", "coup_moments"),
        ProjectionTable(EndingRow, "ending_rows", "coup_endings"),
        ProjectionTable(WagerRow, "wager_rows", "wagers", order="event, place"),
    )

    def handlers(self) -> dict[str, Handler]:
        return {
            CoupOpened.topic: _opened,
            BetsClosed.topic: _closed,
            BetRefused.topic: _refused,
            CallRefused.topic: _refused,
            ShoeResultDiffered.topic: _result_differed,
            CoupSettled.topic: _ended,
            CoupVoided.topic: _ended,
            CoupCorrected.topic: _corrected,
        }


def _moment(recorded: Recorded, coup: str, moment: str, **details: str | None) -> MomentRow:
    return MomentRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        coup=coup,
        moment=moment,
        stream=recorded.stream,
        version=recorded.version,
        **details,
    )


def _opened(recorded: Recorded, event: CoupOpened) -> Iterator[OpeningRow | MomentRow]:
    yield OpeningRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        table_name=name_of(recorded),
        coup=event.coup,
        shoe=event.shoe,
        number=event.number,
        game=event.game,
        preset=event.preset,
        tenure=event.tenure,
        banker=event.banker,
        version=recorded.version,
        rules_version=event.rules_version,
        dealer=event.dealer,
        supervisor=event.supervisor,
    )
    yield _moment(recorded, event.coup, "opened", dealer=event.dealer, supervisor=event.supervisor)


def _closed(recorded: Recorded, event: BetsClosed) -> Iterator[MomentRow]:
    yield _moment(recorded, event.coup, "closed", dealer=event.dealer, supervisor=event.supervisor)


def _result_differed(recorded: Recorded, event: ShoeResultDiffered) -> Iterator[MomentRow]:
    yield _moment(recorded, event.coup, "result_differed")


def _refused(recorded: Recorded, event: StakeRefused) -> Iterator[MomentRow]:
    # A refused bet may name another table's coup. It is not indexed under that coup.
    if event.coup.partition("-")[0] == name_of(recorded):
        yield _moment(recorded, event.coup, "bet_refused", customer=event.customer, code=event.code)


def _corrected(recorded: Recorded, event: CoupCorrected) -> Iterator[MomentRow]:
    moment = "undone" if event.undoes else "corrected"
    yield _moment(recorded, event.coup, moment, code=event.undoes or event.correction)


def _ended(recorded: Recorded, event: CoupEnded) -> Iterator[EndingRow | WagerRow]:
    settled = event if isinstance(event, CoupSettled) else None
    yield EndingRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        coup=event.coup,
        version=recorded.version,
        status="settled" if settled else "void",
        cards=event.cards,
        totals=settled.totals if settled else {},
        results=settled.results if settled else {},
        levy=settled.levy if settled else 0,
        bank_before=event.bank_before,
        bank_after=settled.bank_after if settled else event.bank_before,
        open_bank=event.open_bank,
    )
    for place, wager in enumerate(event.wagers, 1):
        yield WagerRow(
            event=recorded.position,
            place=place,
            coup=event.coup,
            customer=wager.customer,
            spot=wager.spot,
            stake=wager.stake,
            net=wager.net,
        )
