"""All the projections, run side by side over one reading of the log."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ..domain.events import Recorded
from .cases.rows import Cases
from .cash.rows import Guests
from .coups.marks import CoupMarks
from .coups.rows import CoupIndex
from .floor.rows import Floor
from .ledger.rows import Ledger
from .markers.rows import Markers
from .mispays.rows import MispaySteps
from .patterns.rows import Patterns
from .projection import Handler, Projection, Row, Rows
from .rotation.rows import Rotation
from .safeguards.rows import Safeguards
from .shoes.rows import Shoes

PROJECTIONS: tuple[type[Projection], ...] = (
    Ledger,
    CoupIndex,
    Shoes,
    Rotation,
    Cases,
    Floor,
    Safeguards,
    CoupMarks,
    MispaySteps,
    Guests,
    Markers,
    Patterns,
)
TABLES = tuple(table for projection in PROJECTIONS for table in projection.tables)


class Projector:
    """Fresh projections, as at the start of the log, or where the ledger had these balances."""

    def __init__(self, balances: Mapping[str, int] | None = None) -> None:
        self.projections = [projection() for projection in PROJECTIONS]
        for projection in self.projections:
            if isinstance(projection, Ledger):
                projection.balances.update(balances or {})
        self._handlers: dict[str, list[tuple[str, Handler]]] = defaultdict(list)
        for projection in self.projections:
            for topic, handler in projection.handlers().items():
                self._handlers[topic].append((projection.name, handler))
        #: The names of the events that some projection reads.
        self.topics = sorted(self._handlers)

    def project(self, events: Iterable[Recorded], done: Mapping[str, int]) -> Rows:
        """The rows that these events give. Each projection skips those up to its ``done``."""
        rows: dict[type[Row], list[Row]] = {table.row_type: [] for table in TABLES}
        for recorded in events:
            for name, handler in self._handlers.get(recorded.event.topic, ()):
                if recorded.position > done.get(name, 0):
                    for row in handler(recorded, recorded.event):
                        rows[type(row)].append(row)
        return {table: rows[table.row_type] for table in TABLES}
