"""One command as a check of the controls sees it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from .....domain.accounts.account import Account
from .....domain.corrections.events import CorrectionRequested
from .....domain.events import Aggregate, Event, Recorded
from .....domain.money import Currency
from .....domain.venue.controls import Controls
from ..source import Source

A = TypeVar("A", bound=Aggregate)
E = TypeVar("E", bound=Event)

#: An event that breaks a control, and how.
Breach = tuple[Recorded, str]


@dataclass(frozen=True)
class Judged:
    """A check keeps nothing between commands, so that a day can be checked by itself."""

    events: list[Recorded]
    controls: Controls
    #: The request that this command approves, if any.
    approved: CorrectionRequested | None
    #: An account as it was before this command.
    account: Callable[[str], Account | None]
    snapshot: Source
    money: Currency

    @property
    def actor(self) -> str:
        return self.events[0].actor

    def of(self, kind: type[E]) -> Iterator[tuple[Recorded, E]]:
        return ((one, one.event) for one in self.events if isinstance(one.event, kind))

    def approves(self, *commands: str) -> bool:
        return self.approved is not None and self.approved.command in commands

    def before(self, kind: type[A], name: str) -> A:
        """An aggregate as it was before this command. It reads the stream, so use short ones."""
        aggregate = kind(name=name)
        for recorded in self.snapshot.history(aggregate.stream):
            if recorded.position < self.events[0].position:
                aggregate.fold(recorded)
        return aggregate
