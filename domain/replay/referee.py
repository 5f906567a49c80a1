"""Deciding a table's recorded play again, to see whether the rules give the same events.

Each stored event that begins an action is turned back into that action. The action then runs in a
session that compares what it records with what was stored, and applies the stored event either way.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from ..cards import Card
from ..events import Event, Recorded
from ..money import Currency
from ..refusal import Refusal
from ..table.coup_events import CoupEnded
from ..table.session import TableSession
from ..table.shoe_events import CardDealt, CardShown, CardTaken, ShoeRetired
from ..table.state import Table
from ..venue.spent import VersionSpent
from .actions import redo


@dataclass(frozen=True, slots=True)
class Difference:
    """A stored event that the rules would not have given."""

    recorded: Recorded
    coup: str | None
    message: str


class _Differs(Exception):
    """The action would record something other than the next stored event."""


class _NeverShown(Exception):
    """The action depends on a face-down card of a shoe whose seed was lost."""


@cache
def _bears_on_faces(kind: type[Event]) -> bool:
    return issubclass(kind, CardTaken | CardShown | CoupEnded | ShoeRetired)


class Referee(TableSession):
    """Feed it a table's events one whole command at a time."""

    def __init__(
        self, table: Table, money: Currency, folded: Callable[[Recorded], None] | None = None
    ) -> None:
        super().__init__(table, money)
        #: Stored events not yet decided again. They wait here while a card is face down.
        self.waiting: deque[Recorded] = deque()
        self._folded = folded
        self._faces: dict[tuple[int, int], Card] = {}
        #: The shoe of each card that is face down, by position.
        self._face_down: dict[int, int] = {}
        #: The shoe and position of each card that was face down when its coup ended.
        self._never_shown: set[tuple[int, int]] = set()
        self._lost_shoes: set[int] = set()
        self._command = ""

    def judge(self, events: Iterable[Recorded]) -> list[Difference]:
        for recorded in events:
            if _bears_on_faces(type(recorded.event)):
                self._note_faces(recorded.event)
            self.waiting.append(recorded)
        differences = []
        while self.waiting and not self._face_down:
            if type(self.waiting[0].event) is VersionSpent:
                self._fold()
            elif difference := self._judge_action():
                differences.append(difference)
        if not self.waiting:
            self._faces.clear()
            self._never_shown.clear()
        return differences

    def fold_waiting(self) -> None:
        """Take as facts the events of a coup whose cards are still hidden."""
        while self.waiting:
            self._fold()

    def _note_faces(self, event: Event) -> None:
        if isinstance(event, CardTaken):
            if event.card:
                self._faces[event.shoe, event.position] = event.card
            elif isinstance(event, CardDealt):
                self._face_down[event.position] = event.shoe
        elif isinstance(event, CardShown) and event.position in self._face_down:
            self._faces[self._face_down.pop(event.position), event.position] = event.card
        elif isinstance(event, CoupEnded):
            # Otherwise one card that was never shown would stop all later play from being judged.
            self._never_shown.update((shoe, at) for at, shoe in self._face_down.items())
            self._face_down.clear()
        elif isinstance(event, ShoeRetired) and event.cause == "seed_lost":
            self._lost_shoes.add(event.shoe)

    def _judge_action(self) -> Difference | None:
        first, coup = self.waiting[0], self.table.coup_id
        self._command = first.command
        try:
            redo(self, first.event, self.coming())
        except _NeverShown:
            while self._more():
                self._fold()
            return None
        except _Differs as differs:
            message = str(differs)
        except Refusal as refusal:
            message = f"the rules refuse this ({refusal})"
        except (LookupError, ValueError):
            message = "this cannot follow the events before it"
        else:
            if not self.waiting or self.waiting[0] is not first:
                return None
            message = "nothing in the rules gives this event here"
        at = self.waiting[0] if self._more() else first
        while self._more():
            self._fold()
        return Difference(at, coup, message)

    def _more(self) -> bool:
        return bool(self.waiting) and self.waiting[0].command == self._command

    def coming(self) -> Iterable[Event]:
        """The remaining events of the command that is being judged."""
        for recorded in self.waiting:
            if recorded.command != self._command:
                return
            yield recorded.event

    def _fold(self) -> None:
        recorded = self.waiting.popleft()
        try:
            self.table.fold(recorded)
        except (Refusal, LookupError):
            # It names a coup, shoe, bank or customer that the record never had. Only an event
            # that is reported as a difference can do so, and the rest is still to be judged.
            self.table.version, self.table.time = recorded.version, recorded.time
        if self._folded:
            self._folded(recorded)

    def record(self, event: Event) -> None:
        if not self._more():
            raise _Differs(f"the rules go on to {event.topic}, which is missing")
        stored = self.waiting[0].event
        if type(stored) is not type(event):
            raise _Differs(f"the rules give {event.topic} here, not {stored.topic}")
        if stored.__dict__ != event.__dict__:
            raise _Differs(self._explain(stored, event))
        self._fold()

    def _explain(self, stored: Event, decided: Event) -> str:
        name = next(name for name, value in stored if value != getattr(decided, name))
        was, due = getattr(stored, name), getattr(decided, name)
        if name == "amount":
            was, due = self.money.show(was), self.money.show(due)
        return f"its {name} is {str(was)[:200]}, where the rules give {str(due)[:200]}"

    def card_at(self, position: int) -> Card:
        shoe = self.table.live_shoe.number
        if shoe in self._lost_shoes and (shoe, position) in self._never_shown:
            raise _NeverShown
        card = self._faces.get((shoe, position))
        if card is None:
            raise _Differs(f"the rules draw the card at position {position}, which is not recorded")
        return card

    def seed_is_lost(self) -> bool:
        shoe = self.table.shoe
        if shoe is None or shoe.physical:
            return False
        return any(isinstance(e, ShoeRetired) and e.cause == "seed_lost" for e in self.coming())

    def seed(self) -> str:
        retired = next((event for event in self.coming() if isinstance(event, ShoeRetired)), None)
        if retired is None or retired.seed is None:
            raise _Differs("the rules retire the shoe here, but no seed is revealed")
        return retired.seed
