"""The Bank aggregate: the money at risk during one banker's tenure at a table."""

from dataclasses import dataclass, field

from ..events import Aggregate, Event, LinkedTransfer

#: The banker of a game that the house banks.
HOUSE = "house"


@dataclass(kw_only=True)
class Bank(Aggregate):
    """Named ``TABLE:TENURE``, so that its stream is also its ledger account."""

    kind = "bank"

    banker: str = HOUSE
    seat: int | None = None
    acquired_by: str = ""
    ended_by: str | None = None
    balance: int = 0
    #: The sum of the changes, by kind of transfer.
    movements: dict[str, int] = field(default_factory=dict)


class BankOpened(Event):
    """A tenure began."""

    topic = "bank.opened"

    banker: str
    seat: int | None
    acquired_by: str

    def apply(self, bank: Bank) -> None:
        bank.banker, bank.seat, bank.acquired_by = self.banker, self.seat, self.acquired_by


class BankMoved(LinkedTransfer):
    """A transfer that the Table posted went into or out of this bank."""

    topic = "bank.moved"

    def apply(self, bank: Bank) -> None:
        bank.balance += self.change
        bank.movements[self.kind] = bank.movements.get(self.kind, 0) + self.change


class BankClosed(Event):
    """The tenure ended, with the bank empty."""

    topic = "bank.closed"

    ended_by: str

    def apply(self, bank: Bank) -> None:
        bank.ended_by = self.ended_by
