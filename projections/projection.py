"""What a projection is: pure code that turns events into rows, which are only ever inserted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar

from ..domain.events import Recorded
from ..infrastructure.postgres.database import Connection

#: A null, in the text format of PostgreSQL's COPY.
NULL = "\\N"


@dataclass(frozen=True)
class Sheet:
    """One table of a projection, and the view through which an auditor reads it."""

    table: str
    view: str
    order: str = "event"


#: New rows by sheet, each a line just as COPY writes it. Loading and verifying use the same lines.
Rows = dict[Sheet, list[str]]
Handler = Callable[[Recorded, Any, Rows], None]


class Projection:
    """Events hold no free text, so no value in a line needs escaping."""

    name: ClassVar[str]
    sheets: ClassVar[tuple[Sheet, ...]]

    def handlers(self) -> dict[str, Handler]:
        """What to do with each event, by its stored name."""
        return {}

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        """When not reading from the start, fetch what these events need from earlier rows."""


@lru_cache(64)
def stamp(time: datetime) -> str:
    """A UTC time as PostgreSQL writes it."""
    text = time.isoformat(" ", "microseconds")[:26].rstrip("0").removesuffix(".")
    return f"{text}+00"


def table_of(recorded: Recorded) -> str:
    return recorded.stream.partition(":")[2]
