"""The shoes: when each was made and retired, with its commitment and then its seed."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.events import Recorded
from ...domain.table.shoe_events import ShoeLoaded, ShoeRetired, ShoeShuffled
from ..projection import Handler, Projection, ProjectionTable, name_of


class ShoeStartRow(NamedTuple):
    """A new shoe: a shuffled one has a commitment, and a physical one a serial."""

    event: int
    table_name: str
    shoe: int
    version: int
    time: datetime
    gaming_day: date
    decks: int
    commitment: str | None
    serial: str | None
    shuffled_by: str | None
    reuses: str | None


class ShoeEndRow(NamedTuple):
    """A retired shoe. A shuffled one reveals its seed."""

    event: int
    table_name: str
    shoe: int
    version: int
    time: datetime
    cause: str
    seed: str | None


class Shoes(Projection):
    name = "shoes"
    tables = (
        ProjectionTable(ShoeStartRow, "shoe_start_rows", "shoe_starts"),
        ProjectionTable(ShoeEndRow, "shoe_end_rows", "shoe_ends"),
    )

    def handlers(self) -> dict[str, Handler]:
        return {ShoeShuffled.topic: _made, ShoeLoaded.topic: _made, ShoeRetired.topic: _retired}


def _made(recorded: Recorded, event: ShoeShuffled | ShoeLoaded) -> Iterator[ShoeStartRow]:
    fields = vars(event)
    yield ShoeStartRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        table_name=name_of(recorded),
        shoe=event.shoe,
        version=recorded.version,
        decks=event.decks,
        commitment=fields.get("commitment"),
        serial=fields.get("serial"),
        shuffled_by=fields.get("shuffled_by"),
        reuses=fields.get("reuses"),
    )


def _retired(recorded: Recorded, event: ShoeRetired) -> Iterator[ShoeEndRow]:
    yield ShoeEndRow(
        event=recorded.position,
        time=recorded.time,
        table_name=name_of(recorded),
        shoe=event.shoe,
        version=recorded.version,
        cause=event.cause,
        seed=event.seed,
    )
