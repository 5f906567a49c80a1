"""Who is too close to a coup or a dispute to decide it. Live commands and verify both ask here."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby

from ..events import Recorded
from ..table.coup_events import BetsClosed, CoupDecided, CoupEnded, CoupOpened
from ..table.floor_events import CustomerDeparted, StaffAssigned
from ..table.shoe_events import CardDealt, CardShown
from ..table.state import Table
from ..venue.staff import Staff
from .dispute import Dispute
from .events import CorrectionRequested

#: Reads a stream from one version to another, both included.
History = Callable[[str, int, int], Sequence[Recorded]]

_PAGE = 100
_DEALING = (BetsClosed, CardDealt, CardShown, CoupDecided)


def opened_by_compliance(history: History, dispute: str) -> bool:
    """Whether its opener had the role compliance at that moment."""
    return any(
        "compliance" in roles_at(history, opening)
        for opening in history(Dispute.stream_of(dispute), 1, 1)
    )


def roles_at(history: History, recorded: Recorded) -> list[str]:
    """The roles that an event's actor had when it was recorded."""
    person = Staff(name=recorded.actor)
    for change in _onward(history, person.stream, 1):
        if change.position < recorded.position:
            person.fold(change)
    return list(person.roles)


def coup_worked_by(history: History, request: CorrectionRequested, staff: str) -> str | None:
    """The first of the coups that a request would correct which this person dealt or supervised."""
    if request.action not in ("void", "resettle", "unwind"):
        return None
    table, *numbers = request.correction.partition(".")[0].split("-")
    stream, wanted = Table.stream_of(table), tuple(map(int, numbers))
    coup = None
    events = _onward(history, stream, _version_of(history, stream, wanted))
    for _, of_command in groupby(events, lambda recorded: recorded.command):
        # Whoever sends a customer away does not deal the cards that are then played for them.
        is_departure = False
        for recorded in of_command:
            event, named = recorded.event, list[str | None]()
            is_departure = is_departure or isinstance(event, CustomerDeparted)
            if isinstance(event, CoupOpened):
                if (event.shoe, event.number)[: len(wanted)] != wanted:
                    return None
                coup, named = event.coup, [event.dealer, event.supervisor]
            elif isinstance(event, CoupEnded):
                coup = None
            elif isinstance(event, StaffAssigned):
                named = [event.staff]
            elif isinstance(event, _DEALING) and not is_departure:
                named = [recorded.actor]
            if coup and staff in named:
                return coup
    return None


def _version_of(history: History, stream: str, wanted: tuple[int, ...]) -> int:
    """A version from which the next coup to open is the first of this shoe, or shoe and number.

    Coups open in order, so a binary search finds it without an index or a long read.
    """

    def is_reached(version: int) -> bool:
        events = (recorded.event for recorded in _onward(history, stream, version))
        opened = next((event for event in events if isinstance(event, CoupOpened)), None)
        return opened is None or (opened.shoe, opened.number) >= wanted

    beyond = 1
    while not is_reached(beyond):
        beyond *= 4
    return bisect_left(range(beyond), True, lo=1, key=is_reached)


def _onward(history: History, stream: str, first: int) -> Iterator[Recorded]:
    for start in count(first, _PAGE):
        page = history(stream, start, start + _PAGE - 1)
        if not page:
            return
        yield from page
