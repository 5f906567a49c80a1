"""Who is too close to a coup or a dispute to decide it. Live commands and verify both ask here."""

from itertools import groupby

from ..events import Recorded
from ..table.coup_events import BetsClosed, CoupDecided, CoupEnded, CoupOpened
from ..table.floor_events import CustomerDeparted, StaffAssigned
from ..table.shoe_events import CardDealt, CardShown
from ..table.state import Table
from ..venue.staff import Staff
from .dispute import Dispute
from .events import CorrectionRequested
from .history import History, onward, version_of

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
    for change in onward(history, person.stream, 1):
        if change.position < recorded.position:
            person.fold(change)
    return list(person.roles)


def coup_worked_by(history: History, request: CorrectionRequested, staff: str) -> str | None:
    """The first of the coups that a request would correct which this person dealt or supervised."""
    if request.action not in ("void", "resettle", "unwind", "undo"):
        return None
    return worked_on(history, request.correction.partition(".")[0], staff)


def worked_on(history: History, coup_or_shoe: str, staff: str) -> str | None:
    """That coup, or the first of that shoe's coups, if this person dealt or supervised it."""
    table, *numbers = coup_or_shoe.split("-")
    if not numbers:
        return None
    stream, wanted = Table.stream_of(table), tuple(map(int, numbers))
    coup = None
    events = onward(history, stream, version_of(history, stream, wanted))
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
