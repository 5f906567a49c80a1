"""Sentences for cash and chips at a table."""

from ...domain.table.chip_events import CashDropped, CashDropReversed, ChipsBrought, ChipsTaken
from .scene import Scene, Telling, tells


@tells(CashDropped)
def _dropped(e: CashDropped, s: Scene) -> Telling:
    return f"{e.customer} buys in for {s.sum(e.amount)} in cash, which goes into the drop box."


@tells(ChipsBrought)
def _brought(e: ChipsBrought, s: Scene) -> Telling:
    return f"{e.customer} brings {s.sum(e.amount)} in chips."


@tells(ChipsTaken)
def _taken(e: ChipsTaken, s: Scene) -> Telling:
    return f"{e.customer} takes {s.sum(e.amount)} away in chips."


@tells(CashDropReversed)
def _reversed(e: CashDropReversed, s: Scene) -> Telling:
    return f"{e.customer}'s cash buy-in of {s.sum(e.amount)}, {e.reference}, is reversed."
