"""The venue: one casino, with one log, one currency and one calendar."""

from dataclasses import dataclass
from datetime import time
from typing import Literal
from zoneinfo import ZoneInfo

from ..events import Aggregate, Event
from ..money import Currency
from .gaming_days import Calendar

#: A venue's log holds one Venue stream, under this name.
THE_VENUE = "main"
FIRST_EPOCH = 1

Series = Literal["customer", "staff", "dispute", "marker", "guest"]
_PREFIXES: dict[Series, str] = {
    "customer": "C",
    "staff": "S",
    "dispute": "D",
    "marker": "M",
    "guest": "G",
}


class VenueCreated(Event):
    """The log's first event. Nothing in it ever changes."""

    topic = "venue.created"

    venue_id: str
    name: str
    currency: str
    currency_digits: int
    time_zone: str
    cutoff: time
    simulation: bool
    retention_years: int

    @property
    def money(self) -> Currency:
        return Currency(self.currency, self.currency_digits)

    @property
    def calendar(self) -> Calendar:
        return Calendar(ZoneInfo(self.time_zone), self.cutoff)

    def apply(self, venue: "Venue") -> None:
        venue.charter = self


class LossRecorded(Event):
    """The log has lost events that ``checkpoint`` covers. Sealing goes on in a new ``epoch``."""

    topic = "venue.loss_recorded"

    #: The signed note that the log contradicts. It is empty if only unsealed events were lost.
    checkpoint: str
    epoch: int
    reason: str
    #: The position of an event for which a host had answered, and which the log lacks.
    lost_event: int | None = None

    def apply(self, venue: "Venue") -> None:
        venue.epoch = self.epoch


@dataclass(kw_only=True)
class Venue(Aggregate):
    kind = "venue"

    charter: VenueCreated | None = None
    epoch: int = FIRST_EPOCH


@dataclass(kw_only=True)
class Register(Aggregate):
    """Gives out ids that people can read aloud: C1, C2 and so on. Named after its series."""

    kind = "register"

    issued: int = 0


class IdIssued(Event):
    """The next id of a series was given out."""

    topic = "register.id_issued"

    id: str

    def apply(self, register: Register) -> None:
        register.issued += 1


class EntryAmended(Event):
    """A customer's details changed. A concurrent check for a duplicate customer must retry."""

    topic = "register.entry_amended"

    id: str


def next_id(series: Series, register: Register) -> IdIssued:
    return IdIssued(id=f"{_PREFIXES[series]}{register.issued + 1}")
