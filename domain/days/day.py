"""One gaming day's stream, and the closing that the system records in it."""

from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from ..events import Aggregate, Event
from ..framing import frame


class DayStarted(Event):
    """A gaming day began with no other event to show it, which makes the days before it final."""

    topic = "day.started"


class DayEnded(Event):
    """The closing of ``day``, whose events are ``leaves`` of the tree from ``first_leaf`` on.

    ``last_event`` is the position of the last leaf so far, and ``root`` the tree's root there.
    ``state`` is the closing state's SHA-256, and ``previous`` the digest of the closing before.
    """

    topic = "day.ended"

    day: date
    first_leaf: int
    leaves: int
    last_event: int
    root: str
    state: str
    previous: str | None

    @property
    def size(self) -> int:
        """How many leaves the tree has at the day's end."""
        return self.first_leaf + self.leaves

    @property
    def digest(self) -> str:
        numbers = (self.first_leaf, self.leaves, self.last_event)
        fields = (self.day, *numbers, self.root, self.state, self.previous or "")
        return sha256(frame(b"croupier-closing-v1", *(str(f).encode() for f in fields))).hexdigest()

    def apply(self, day: "GamingDay") -> None:
        day.closing = self


@dataclass(kw_only=True)
class GamingDay(Aggregate):
    """Named after its date: ``2026-03-14``."""

    kind = "day"

    closing: DayEnded | None = None
