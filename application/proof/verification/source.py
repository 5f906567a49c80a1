"""What the check of play reads: a snapshot of the database, or day packs."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Protocol

from ....domain.days.closing_state import ClosingState
from ....domain.days.day import DayEnded
from ....domain.days.figures import Figures
from ....domain.events import Recorded
from ....infrastructure.eventstore.quarantined import QuarantinedRows
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.eventstore.rows import Row


class ClosingStates(Protocol):
    def has_state(self, ended: DayEnded) -> bool: ...

    def state(self, ended: DayEnded | None) -> ClosingState: ...


class FigureCopies(Protocol):
    def has(self, digest: str) -> bool: ...

    def figures(self, digest: str) -> Figures: ...


class Source(Protocol):
    @property
    def head(self) -> int:
        """The position of the last event."""

    @property
    def quarantined(self) -> QuarantinedRows: ...

    @property
    def closings(self) -> ClosingStates: ...

    @property
    def copies(self) -> FigureCopies: ...

    def batches(self, after: int | None, last: int | None) -> Iterator[list[Row]]:
        """The rows between two positions. None is no bound."""

    def day_after(self, position: int) -> date | None:
        """The gaming day of the first true event past a position."""

    def checked(
        self, stream: str, first: int, last: int, topics: Sequence[str] = ()
    ) -> list[Recorded]:
        """A stream's events and spent versions. A damaged one is an error."""

    def checked_versions(self, stream: str, versions: list[int]) -> list[Recorded]: ...

    def openings(self, stream: str, coup: str) -> Iterator[Recorded]:
        """Events of a table, among which is this coup's opening if it has one."""

    def history(self, stream: str, first: int = 1, last: int = NO_LIMIT) -> list[Recorded]:
        """A stream's readable events. Only a table's include its spent versions."""
