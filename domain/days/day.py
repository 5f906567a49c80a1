"""One gaming day's stream, and the closing and the checks that the system records in it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from hashlib import sha256

from ..events import Aggregate, Event, Value
from ..framing import frame

#: A day keeps this many findings. ``croupier verify --day`` counts them all.
MOST_FINDINGS = 50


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


class Finding(Value):
    """Something that ``verify`` found wrong."""

    code: str
    #: The event's position. None for a fault that lies in no one event.
    event: int | None
    message: str


class DayChecked(Event):
    """An ended day was verified, for the first time or with findings that it did not have yet.

    ``found`` counts all that this check found, and ``findings`` lists the earliest new ones.
    """

    topic = "day.checked"

    found: int
    findings: tuple[Finding, ...]

    def apply(self, day: "GamingDay") -> None:
        day.checked = True
        day.findings += self.findings


@dataclass(kw_only=True)
class GamingDay(Aggregate):
    """Named after its date: ``2026-03-14``."""

    kind = "day"

    closing: DayEnded | None = None
    checked: bool = False
    #: What any check of it has found, in the order recorded. A later clean check removes none.
    findings: tuple[Finding, ...] = ()

    def new_among(self, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        """Those that it lacks and has room for. One code at one event is one finding."""
        known = {(finding.code, finding.event) for finding in self.findings}
        new: dict[tuple[str, int | None], Finding] = {}
        for finding in findings:
            if (key := (finding.code, finding.event)) not in known:
                new.setdefault(key, finding)
        return tuple(new.values())[: MOST_FINDINGS - len(self.findings)]
