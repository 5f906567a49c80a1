"""Finding the events of a coup that may lie before the stretch that is being checked."""

from collections.abc import Iterator
from itertools import count

from ....domain.events import Recorded
from ....domain.table.coup_events import CoupEnded, CoupOpened
from ....domain.table.state import Table
from ....infrastructure.postgres.sql import statements
from .snapshot import Snapshot

_SQL = statements(__file__)
_PAGE = 50


def coup_run(snapshot: Snapshot, coup: str) -> list[Recorded]:
    """From its opening to its end. Empty if the log has no such coup, or it has not ended."""
    stream = Table.stream_of(coup.partition("-")[0])
    for opening in _openings(snapshot, stream, coup):
        if isinstance(opening.event, CoupOpened) and opening.event.coup == coup:
            run = []
            for first in count(opening.version, _PAGE):
                page = snapshot.history(stream, first, first + _PAGE - 1)
                for recorded in page:
                    run.append(recorded)
                    if isinstance(recorded.event, CoupEnded):
                        return run
                if not page:
                    return []
    return []


def _openings(snapshot: Snapshot, stream: str, coup: str) -> Iterator[Recorded]:
    """The index is only a hint of where to look. Where it fails, the table's stream is searched."""
    for (version,) in snapshot.connection.execute(_SQL["opening"], (coup,)).fetchall():
        yield from snapshot.history(stream, version, version)
    yield from snapshot.named(CoupOpened.topic, f'"{coup}"', stream)
