"""The shoes: when each was made and retired, with its commitment and then its seed."""

from ...domain.events import Recorded
from ...domain.table.shoe_events import ShoeLoaded, ShoeRetired, ShoeShuffled
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp, table_of

STARTS = Sheet("shoe_start_rows", "shoe_starts")
ENDS = Sheet("shoe_end_rows", "shoe_ends")


class Shoes(Projection):
    name = "shoes"
    sheets = (STARTS, ENDS)

    def handlers(self) -> dict[str, Handler]:
        return {ShoeShuffled.topic: _made, ShoeLoaded.topic: _made, ShoeRetired.topic: _retired}


def _place(recorded: Recorded, shoe: int) -> str:
    table = table_of(recorded)
    return f"{recorded.position}\t{table}\t{shoe}\t{recorded.version}\t{stamp(recorded.time)}"


def _made(recorded: Recorded, event: ShoeShuffled | ShoeLoaded, rows: Rows) -> None:
    names = ("commitment", "serial", "shuffled_by", "reuses")
    details = "\t".join(getattr(event, name, None) or NULL for name in names)
    rows[STARTS].append(
        f"{_place(recorded, event.shoe)}\t{recorded.day}\t{event.decks}\t{details}\n"
    )


def _retired(recorded: Recorded, event: ShoeRetired, rows: Rows) -> None:
    rows[ENDS].append(f"{_place(recorded, event.shoe)}\t{event.cause}\t{event.seed or NULL}\n")
