"""The coup index: where each coup lies in its table's stream, and how it came out."""

from pydantic_core import to_json

from ...domain.corrections.events import CoupCorrected
from ...domain.events import Recorded
from ...domain.games.banked.coup_events import CallRefused
from ...domain.table.coup_events import (
    BetRefused,
    BetsClosed,
    CoupEnded,
    CoupOpened,
    CoupSettled,
    CoupVoided,
    StakeRefused,
)
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp, table_of

OPENINGS = Sheet("opening_rows", "coup_openings")
MOMENTS = Sheet("moment_rows", "coup_moments")
ENDINGS = Sheet("ending_rows", "coup_endings")
WAGERS = Sheet("wager_rows", "wagers", "event, place")


class CoupIndex(Projection):
    name = "coups"
    sheets = (OPENINGS, MOMENTS, ENDINGS, WAGERS)

    def handlers(self) -> dict[str, Handler]:
        return {
            CoupOpened.topic: _opened,
            BetsClosed.topic: _closed,
            BetRefused.topic: _refused,
            CallRefused.topic: _refused,
            CoupSettled.topic: _settled,
            CoupVoided.topic: _voided,
            CoupCorrected.topic: _corrected,
        }


def _moment(recorded: Recorded, coup: str, moment: str, rows: Rows, *details: str | None) -> None:
    """``details``: dealer, supervisor, customer and code."""
    rest = "\t".join([detail or NULL for detail in details])
    rows[MOMENTS].append(
        f"{recorded.position}\t{coup}\t{moment}\t{recorded.stream}\t{recorded.version}\t"
        f"{stamp(recorded.time)}\t{recorded.day}\t{rest}\n"
    )


def _opened(recorded: Recorded, event: CoupOpened, rows: Rows) -> None:
    rows[OPENINGS].append(
        f"{recorded.position}\t{event.coup}\t{table_of(recorded)}\t{event.shoe}\t{event.number}\t"
        f"{event.game}\t{event.preset}\t{event.tenure}\t{event.banker}\t{recorded.version}\t"
        f"{event.rules_version}\t{stamp(recorded.time)}\t{recorded.day}\t"
        f"{event.dealer or NULL}\t{event.supervisor or NULL}\n"
    )
    _moment(recorded, event.coup, "opened", rows, event.dealer, event.supervisor, None, None)


def _closed(recorded: Recorded, event: BetsClosed, rows: Rows) -> None:
    _moment(recorded, event.coup, "closed", rows, event.dealer, event.supervisor, None, None)


def _refused(recorded: Recorded, event: StakeRefused, rows: Rows) -> None:
    # A bet that names another table's coup is no part of that coup's story.
    if event.coup.partition("-")[0] == table_of(recorded):
        _moment(recorded, event.coup, "bet_refused", rows, None, None, event.customer, event.code)


def _corrected(recorded: Recorded, event: CoupCorrected, rows: Rows) -> None:
    _moment(recorded, event.coup, "corrected", rows, None, None, None, event.correction)


def _settled(recorded: Recorded, event: CoupSettled, rows: Rows) -> None:
    outcome = f"{to_json(event.totals).decode()}\t{to_json(event.results).decode()}\t{event.levy}"
    _ended(recorded, event, "settled", outcome, event.bank_after, rows)


def _voided(recorded: Recorded, event: CoupVoided, rows: Rows) -> None:
    _ended(recorded, event, "void", "{}\t{}\t0", event.bank_before, rows)


def _ended(
    recorded: Recorded, event: CoupEnded, status: str, outcome: str, bank_after: int, rows: Rows
) -> None:
    position, coup = recorded.position, event.coup
    open_bank = {None: NULL, True: "t", False: "f"}[event.open_bank]
    rows[ENDINGS].append(
        f"{position}\t{coup}\t{recorded.version}\t{stamp(recorded.time)}\t{recorded.day}\t"
        f"{status}\t{to_json(event.cards).decode()}\t{outcome}\t{event.bank_before}\t"
        f"{bank_after}\t{open_bank}\n"
    )
    rows[WAGERS].extend(
        f"{position}\t{place}\t{coup}\t{wager.customer}\t{wager.spot}\t{wager.stake}\t{wager.net}\n"
        for place, wager in enumerate(event.wagers, 1)
    )
