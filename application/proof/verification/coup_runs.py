"""Finding the events of a coup that may lie before the stretch that is being checked."""

from itertools import count

from ....domain.corrections.coups import Played, as_played
from ....domain.events import Recorded
from ....domain.table.coup_events import CoupEnded, CoupOpened
from ....domain.table.floor_events import RulesChanged
from ....domain.table.state import Table
from .source import Source

_PAGE = 50


def coup_run(snapshot: Source, coup: str) -> list[Recorded]:
    """From its opening to its end. Empty if the log has no such coup, or it has not ended."""
    stream = Table.stream_of(coup.partition("-")[0])
    for opening in snapshot.openings(stream, coup):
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


def played_in(snapshot: Source, run: list[Recorded]) -> Played | None:
    """The coup of a run, if it was settled."""
    if run and isinstance(opened := run[0].event, CoupOpened):
        at = opened.rules_version
        for rules in (one.event for one in snapshot.history(run[0].stream, at, at)):
            if isinstance(rules, RulesChanged):
                return as_played(opened, rules.rules, (one.event for one in run))
    return None
