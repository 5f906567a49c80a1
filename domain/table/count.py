"""A table's physical count for one gaming day. It stands once two people agree on it."""

from dataclasses import dataclass, field
from datetime import date

from ..events import Aggregate, Event
from ..refusal import Refusal


@dataclass(kw_only=True)
class Count(Aggregate):
    """Named after its table and day: ``T3:2026-03-14``."""

    kind = "count"

    #: Each person's latest closer and drop.
    figures: dict[str, tuple[int, int]] = field(default_factory=dict)
    agreed: bool = False
    #: The closer and drop that two people agreed, as last amended.
    standing: tuple[int, int] | None = None


class CountTaken(Event):
    """One person counted a table's chips and drop. ``agrees_with`` found the same before them."""

    topic = "count.taken"

    table: str
    day: date
    staff: str
    closer: int
    drop: int
    agrees_with: str | None

    def apply(self, count: Count) -> None:
        count.figures[self.staff] = self.closer, self.drop
        count.agreed = count.agreed or self.agrees_with is not None
        if self.agrees_with:
            count.standing = self.closer, self.drop


class CountAmended(Event):
    """An agreed count was wrong. Its actor approved what ``requested_by`` asked for.

    ``reason`` is a salted hash.
    """

    topic = "count.amended"

    table: str
    day: date
    closer: int
    drop: int
    requested_by: str
    reason: str

    def apply(self, count: Count) -> None:
        count.standing = self.closer, self.drop


def take(count: Count, table: str, day: date, staff: str, closer: int, drop: int) -> CountTaken:
    if count.agreed:
        raise Refusal(
            "count_agreed",
            f"two people have already agreed {table}'s count for {day}; `count amend` changes it",
        )
    same = (who for who, found in count.figures.items() if found == (closer, drop) and who != staff)
    return CountTaken(
        table=table, day=day, staff=staff, closer=closer, drop=drop, agrees_with=next(same, None)
    )
