"""Where a table's decisions are made.

An action is a function of a TableSession. It makes all its checks, and only then records events.
Live play stores those events, replay compares them with the stored ones, and a trial run stops at
the first. So one piece of code says what may be done, does it, and checks it afterwards.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypedDict

from ..cards import Card
from ..events import Event
from ..money import Currency
from ..refusal import Refusal
from .state import Table


class Movement(TypedDict):
    transfer: str
    debit: str
    credit: str
    amount: int


class TableSession(ABC):
    def __init__(self, table: Table, money: Currency, software: str = "") -> None:
        self.table = table
        self.money = money
        self.software = software

    @abstractmethod
    def record(self, event: Event) -> None:
        """Apply the event to the table, and raise the table's version."""

    @abstractmethod
    def card_at(self, position: int) -> Card:
        """The face of a card in the live committed shoe."""

    @abstractmethod
    def seed(self) -> str:
        """The live committed shoe's seed, in hexadecimal."""

    def seed_is_lost(self) -> bool:
        """Whether the live shoe is a committed one whose seed can never be opened."""
        return False

    def move(self, amount: int, debit: str, credit: str) -> Movement:
        """The transfer that the next event posts, named after that event."""
        if amount <= 0:
            raise Refusal("bad_amount", f"an amount must be at least {self.money.show(1)}")
        transfer = f"{self.table.name}.{self.table.version + 1}"
        return {"transfer": transfer, "debit": debit, "credit": credit, "amount": amount}


class _Allowed(Exception):
    """The action passed its checks."""


class _TrialSession(TableSession):
    def __init__(self, table: Table, money: Currency, cards: Callable[[int], Card] | None) -> None:
        super().__init__(table, money)
        self._cards = cards

    def record(self, event: Event) -> None:
        raise _Allowed

    def card_at(self, position: int) -> Card:
        if self._cards is None:
            raise _Allowed
        return self._cards(position)

    def seed(self) -> str:
        raise _Allowed


def objection(
    table: Table,
    money: Currency,
    action: Callable[[TableSession], object],
    cards: Callable[[int], Card] | None = None,
) -> Refusal | None:
    """Why an action would be refused, if it would. Without ``cards``, hidden faces are unused."""
    try:
        action(_TrialSession(table, money, cards))
    except _Allowed:
        pass
    except Refusal as refusal:
        return refusal
    return None
