"""What a verification has to say. Every list is bounded, and keeps the earliest."""

from bisect import bisect_right, insort
from datetime import date
from typing import NamedTuple

from ....domain.events import Recorded
from ...replay.dossier import name_of
from ...replies.venue import FindingView, Verification

MOST_LISTED = 100
_LONGEST_MESSAGE = 600
_MOST_DAMAGED = 10_000


class Finding(NamedTuple):
    #: None for a fault that lies in no one event.
    event: int | None
    code: str
    message: str


def _place(finding: Finding) -> tuple[bool, int]:
    return finding.event is None, finding.event or 0


class Listing:
    def __init__(self) -> None:
        self.count = 0
        self.listed: list[Finding] = []

    def add(self, event: int | None, code: str, message: str) -> None:
        self.count += 1
        insort(self.listed, Finding(event, code, message[:_LONGEST_MESSAGE]), key=_place)
        del self.listed[MOST_LISTED:]

    def at(self, recorded: Recorded, code: str, wrong: str) -> None:
        self.add(recorded.position, code, f"{name_of(recorded)}: {wrong}")

    def absorb(self, other: "Listing") -> None:
        self.count += other.count
        self.listed = sorted(self.listed + other.listed, key=_place)[:MOST_LISTED]

    def view(self) -> list[FindingView]:
        return [
            {"event": event, "code": code, "message": message}
            for event, code, message in self.listed
        ]


class Report:
    def __init__(self) -> None:
        self.findings, self.notes, self.unchecked = Listing(), Listing(), Listing()
        #: How many rows were read, and the position of the last that a good checkpoint covers.
        self.events = self.sealed = 0
        self.damaged: list[int] = []
        self.doubts: list[tuple[Finding, int]] = []

    def damage(self, event: int, code: str, message: str) -> None:
        """A finding that this very event is altered, forged or gone."""
        self.findings.add(event, code, message)
        if len(self.damaged) < _MOST_DAMAGED:
            self.damaged.append(event)

    def doubt(self, recorded: Recorded, through: int, code: str, wrong: str) -> None:
        """A finding, unless damage after the event, and up to ``through``, accounts for it."""
        finding = Finding(recorded.position, code, f"{name_of(recorded)}: {wrong}")
        if len(self.doubts) < _MOST_DAMAGED:
            self.doubts.append((finding, through))
        else:
            self.findings.add(*finding)

    def absorb(self, other: "Report") -> None:
        """Take in the other half of the work, and settle the doubts."""
        for name in ("findings", "notes", "unchecked"):
            getattr(self, name).absorb(getattr(other, name))
        self.events, self.sealed = self.events + other.events, max(self.sealed, other.sealed)
        damaged = sorted(self.damaged + other.damaged)
        for finding, through in self.doubts + other.doubts:
            after = bisect_right(damaged, finding.event or 0)
            if after == len(damaged) or damaged[after] > through:
                self.findings.add(*finding)
        self.doubts = []

    def view(
        self, position: int = 0, first_day: date | None = None, last_day: date | None = None
    ) -> Verification:
        return {
            "ok": not self.findings.count,
            "events": self.events,
            "position": position,
            "sealed": self.sealed,
            "first_day": first_day.isoformat() if first_day else None,
            "last_day": last_day.isoformat() if last_day else None,
            "found": self.findings.count,
            "findings": self.findings.view(),
            "noted": self.notes.count,
            "notes": self.notes.view(),
            "unchecked": self.unchecked.view(),
        }
