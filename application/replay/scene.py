"""The table, rules and names that are needed to describe an event in a sentence."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ...domain.cards import Card
from ...domain.events import Event
from ...domain.money import Currency
from ...domain.table.rules import Rules
from ...domain.table.state import Hand, Table
from ...domain.venue.gaming_days import Calendar
from ..auth.privacy import discreetly

#: What happened, and then the rules or arithmetic behind it.
Telling = str | tuple[str, ...]


@dataclass
class Scene:
    money: Currency
    calendar: Calendar
    rules: Rules
    coup: str
    #: When the bets closed, if they have.
    closed: datetime | None
    #: Reasons by hash, and staff names by id. Either may be missing.
    texts: Mapping[str, str]
    #: Each hand's cards as the coup ended, or nothing while it is open.
    shown: Mapping[Hand, list[Card]]
    #: The table just after the event. Before the coup opens, it is as the opening restates it.
    table: Table
    #: It is told to a customer.
    discreet: bool = False

    def cause(self, cause: str) -> str:
        return discreetly(cause) if self.discreet else cause

    def sum(self, amount: int) -> str:
        return self.money.show(amount)

    def person(self, staff: str | None) -> str:
        if staff is None:
            return "nobody"
        return f"{staff} ({self.texts[staff]})" if staff in self.texts else staff

    def reason(self, hashed: str | None) -> str:
        return f" Reason: “{self.texts[hashed]}”" if hashed in self.texts and hashed else ""

    def timing(self, received: datetime, coup: str) -> str:
        text = f"Received at {self.calendar.local(received):%H:%M:%S.%f}"[:-3]
        if self.closed is None or coup != self.coup:
            return text
        lead = (self.closed - received).total_seconds()
        return f"{text}, {abs(lead):,.3f} s {'after' if lead < 0 else 'before'} the close"


Sentence = Callable[[Any, Scene], Telling]
SENTENCES: dict[type[Event], Sentence] = {}


def tells(*events: type[Event]) -> Callable[[Sentence], Sentence]:
    def register(sentence: Sentence) -> Sentence:
        SENTENCES.update(dict.fromkeys(events, sentence))
        return sentence

    return register


def described(event: Event, _: Scene) -> Telling:
    """For a game's event that has no sentence of its own: the first line of its docstring."""
    return (type(event).__doc__ or event.topic).partition("\n")[0]


def words(name: str) -> str:
    return name.replace("_", " ")
