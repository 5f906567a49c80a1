"""What one casework command reads and records while it is decided."""

import secrets
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from ...domain.casework.log import NumberIssued, Series
from ...domain.casework.registry import CASEWORK_EVENTS
from ...domain.casework.subjects import MatterLinked, Subject, TextKept
from ...domain.events import Aggregate, Event
from ...domain.refusal import Refusal
from ...domain.venue.access import Access, AccessRecorded, Activity
from ...infrastructure.postgres import texts

if TYPE_CHECKING:
    from .log import CaseworkLog

A = TypeVar("A", bound=Aggregate)


class CaseworkUnit:
    """``context`` is the venue's, for reading. Whatever is recorded goes to the casework log."""

    def __init__(self, log: "CaseworkLog", actor: str, command_id: str) -> None:
        self.log, self.context, self.money = log, log.context, log.context.money
        #: The officer's id, such as ``S4``.
        self.actor = actor
        #: They signed in at the identity provider, and not with a token.
        self.via_provider = False
        self.command_id = command_id
        self.now = self.context.now()
        self.day = self.context.calendar.day_of(self.now)
        #: The version of every stream that was read.
        self.read: dict[str, int] = {}
        #: Each event after its stream and version.
        self.events: list[tuple[str, int, Event]] = []
        self.texts: list[texts.Text] = []
        #: The hashes of texts to delete in the same save.
        self.erased: list[str] = []
        self._loaded: dict[str, Any] = {}

    def load(self, kind: type[A], name: str) -> A:
        """The save will check that the aggregate has not changed since."""
        stream = kind.stream_of(name)
        if stream not in self._loaded:
            self._loaded[stream] = self.log.load(kind, name)
            self.read.setdefault(stream, self._loaded[stream].version)
        aggregate: A = self._loaded[stream]
        return aggregate

    def find(self, kind: type[A], name: str) -> A:
        aggregate = self.load(kind, name)
        if not aggregate.exists:
            raise Refusal(f"unknown_{kind.kind}", f"there is no {kind.kind} {name}")
        return aggregate

    def record(self, aggregate: Aggregate, event: Event) -> None:
        if CASEWORK_EVENTS.get(event.topic) is not type(event):
            raise TypeError(f"add the module of {event.topic} to domain/casework/registry.py")
        event.apply(aggregate)
        aggregate.version, aggregate.time = aggregate.version + 1, self.now
        self.events.append((aggregate.stream, aggregate.version, event))

    def discard(self) -> None:
        """Forget what was recorded. What was read is still checked by the save."""
        for recorded in (self.events, self.texts, self.erased, self._loaded):
            recorded.clear()

    def next_id(self, prefix: str) -> str:
        """``K1``, then ``K2``, for the prefix ``K``."""
        series = self.load(Series, prefix)
        self.record(series, NumberIssued())
        return f"{prefix}{series.version}"

    def keep(self, kind: texts.Kind, subject: str, content: str) -> str:
        """Store erasable text under a person or a matter, and return its hash for events."""
        text = texts.salted(kind, subject, content)
        self.texts.append(text)
        self.record(self.load(Subject, subject), TextKept(text=text.hash))
        return text.hash

    def concerns(self, matter: str, people: Iterable[str], *, is_open: bool) -> None:
        """Say whom a matter concerns, and say it again whenever it closes or opens.

        While it is open their erasure waits. Erasing one of them deletes the matter's texts.
        """
        for name in people:
            person = self.load(Subject, name)
            if matter not in person.matters or (matter in person.open_matters) != is_open:
                self.record(person, MatterLinked(matter=matter, is_open=is_open))

    def note_access(self, activity: Activity, subject: str) -> None:
        event = AccessRecorded(activity=activity, subject=subject)
        self.record(Access(name=secrets.token_hex(16)), event)
