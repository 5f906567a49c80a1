"""What else a coup can be found by: a banco call, a cut stake, and what a correction left."""

from collections.abc import Iterator
from typing import NamedTuple

from ...domain.corrections.events import CoupCorrected
from ...domain.events import Recorded
from ...domain.games.banked.coup_events import BancoCalled
from ...domain.table.coup_events import StakeReturned
from ..copy_text import Json
from ..projection import Handler, Projection, ProjectionTable


class MarkRow(NamedTuple):
    """A banco_call or cut_stake in a coup, or how a correction left it: voided, or stands."""

    event: int
    coup: str
    mark: str
    nets: Json = None


class CoupMarks(Projection):
    name = "coup_marks"
    tables = (ProjectionTable(MarkRow, "coup_mark_rows", "coup_marks"),)

    def handlers(self) -> dict[str, Handler]:
        return {
            BancoCalled.topic: _called,
            StakeReturned.topic: _returned,
            CoupCorrected.topic: _corrected,
        }


def _called(recorded: Recorded, event: BancoCalled) -> Iterator[MarkRow]:
    yield MarkRow(recorded.position, event.coup, "banco_call")


def _returned(recorded: Recorded, event: StakeReturned) -> Iterator[MarkRow]:
    if event.coup and event.cause in ("above_bank", "bystander"):
        yield MarkRow(recorded.position, event.coup, "cut_stake")


def _corrected(recorded: Recorded, event: CoupCorrected) -> Iterator[MarkRow]:
    if event.settlement.void:
        yield MarkRow(recorded.position, event.coup, "voided")
    else:
        nets = [wager.net for wager in event.settlement.wagers]
        yield MarkRow(recorded.position, event.coup, "stands", nets)
