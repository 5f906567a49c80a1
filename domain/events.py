"""What all events and aggregates share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """A frozen record with no unknown fields."""

    # Not deferred: before pydantic 2.14, to_json fails on a value that only its event has built.
    model_config = ConfigDict(frozen=True, extra="forbid")


class Event(Value):
    """A fact. Applying one never refuses and never consults a rule."""

    model_config = ConfigDict(defer_build=True)

    #: The stored name.
    topic: ClassVar[str]
    schema_version: ClassVar[int] = 1
    #: For each older schema version, what turns its stored ``data`` into the next version's.
    upcasts: ClassVar[Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]] = {}

    def apply(self, state: Any, /) -> None:
        """Change the aggregate. An event that only records something changes nothing."""


class Posting(Event):
    """An event that posts one transfer: ``amount`` leaves ``debit`` and reaches ``credit``."""

    #: The transfer's kind in the ledger.
    kind: ClassVar[str]

    transfer: str
    debit: str
    credit: str
    amount: int


class LinkedTransfer(Event):
    """Tells an aggregate that a transfer posted elsewhere changed its balance by ``change``."""

    transfer: str
    kind: str
    change: int


@dataclass(slots=True)
class Recorded:
    """An event with its place in the log, and who caused it when.

    It is the domain event of eventsourcing's protocols, which the last three members serve.
    """

    stream: str
    version: int
    time: datetime
    day: date
    actor: str
    command: str
    event: Event
    #: The notification id; 0 until the event is stored.
    position: int = 0
    #: The stored event's tag, which tells it from any other that a restore put in its place.
    tag: bytes = b""

    @property
    def originator_id(self) -> str:
        return self.stream

    @property
    def originator_version(self) -> int:
        return self.version

    def mutate(self, aggregate: "Aggregate | None") -> "Aggregate":
        if aggregate is None:
            kind, _, name = self.stream.partition(":")
            aggregate = AGGREGATE_KINDS[kind](name=name)
        aggregate.fold(self)
        return aggregate


#: Each class of aggregate, by the word that its streams' names start with.
AGGREGATE_KINDS: dict[str, type["Aggregate"]] = {}


@dataclass(kw_only=True)
class Aggregate:
    """The state of one stream."""

    kind: ClassVar[str]

    name: str
    version: int = 0
    #: When its latest event happened.
    time: datetime | None = None
    #: How many versions quarantined rows took before its first event.
    spent: int = 0

    def __init_subclass__(cls) -> None:
        AGGREGATE_KINDS[cls.kind] = cls

    @classmethod
    def stream_of(cls, name: str) -> str:
        return f"{cls.kind}:{name}"

    @property
    def stream(self) -> str:
        return f"{self.kind}:{self.name}"

    #: eventsourcing's name for the stream.
    id = stream

    @property
    def exists(self) -> bool:
        return self.version > self.spent

    def fold(self, recorded: Recorded) -> None:
        recorded.event.apply(self)
        self.version, self.time = recorded.version, recorded.time


def reference_of(posting: Posting) -> str | None:
    """What the ledger shows as a transfer's reference: its own, or else its marker's number."""
    fields = vars(posting)
    return fields.get("reference") or fields.get("marker")
