"""What a projection is: pure code that turns events into rows, which are only ever inserted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ..domain.events import Recorded
from ..infrastructure.postgres.database import Connection

#: An instance of a NamedTuple whose fields are a table's columns, in the table's order.
Row = tuple[Any, ...]
#: Given an event with its place in the log, and the event itself, it gives the new rows.
Handler = Callable[[Recorded, Any], Iterable[Row]]


@dataclass(frozen=True)
class ProjectionTable:
    """One table of a projection, and the view through which an auditor reads it."""

    row_type: type[Row]
    name: str
    view: str
    #: The columns that sort its rows into the order in which the handlers give them.
    order: str = "event"


Rows = dict[ProjectionTable, list[Row]]


class Projection:
    name: ClassVar[str]
    tables: ClassVar[tuple[ProjectionTable, ...]]

    def handlers(self) -> dict[str, Handler]:
        """What to do with each event, by its stored name."""
        return {}

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        """When not reading from the start, fetch what these events need from earlier rows."""

    def resume(self, connection: Connection, events: Sequence[Recorded], position: int) -> None:
        """For ``verify``, when it starts after the gaming day that ends at this position.

        Fetch what these events need, and a closing state lacks, from the rows up to there.
        """


def name_of(recorded: Recorded) -> str:
    """The name of the event's aggregate: T3, for an event of the stream table:T3."""
    return recorded.stream.partition(":")[2]


def short_topic(recorded: Recorded) -> str:
    """The event's name without its aggregate's kind: opened, for dispute.opened."""
    return recorded.event.topic.partition(".")[2]
