"""The Marker aggregate: one numbered promise to pay. Its transfers are in postings.py."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from ..events import Aggregate, Event
from ..ledger import Tender

Status = Literal["outstanding", "paid", "replaced", "void", "written_off"]
#: What a customer gets for a marker: money in the account, a stack at a table, or loose chips.
Proceeds = Literal["account", "stack", "chips"]
#: What a marker is repaid with.
MarkerTender = Literal[Tender, "chips", "account"]


class MarkerWritten(Event):
    """The next number of the series was used: for new credit, or for the rest of a part payment."""

    topic = "marker.written"

    customer: str
    amount: int
    #: The transfer that gave the credit, or the part payment.
    transfer: str
    table: str | None
    #: None for the rest of a part payment, which gives no new credit.
    proceeds: Proceeds | None
    replaces: str | None
    #: The gaming day on which the credit was first given. A part payment does not change it.
    owed_since: date

    def apply(self, marker: "Marker") -> None:
        marker.written, marker.owed = self, self.amount


class MarkerPaid(Event):
    """It was repaid. After a part payment, the rest is owed on ``replaced_by``."""

    topic = "marker.paid"

    transfer: str
    amount: int
    tender: MarkerTender
    replaced_by: str | None
    #: What was owed on it before.
    owed: int

    def apply(self, marker: "Marker") -> None:
        marker.payment, marker.owed = self, 0


class MarkerReopened(Event):
    """Its payment was keyed in error and has been reversed, so ``owed`` is due on it again."""

    topic = "marker.reopened"

    transfer: str
    owed: int

    def apply(self, marker: "Marker") -> None:
        marker.payment, marker.owed = None, self.owed


class MarkerVoided(Event):
    """It was keyed in error, or so was the part payment that made it. Its number stays used."""

    topic = "marker.voided"

    transfer: str

    def apply(self, marker: "Marker") -> None:
        marker.is_void, marker.owed = True, 0


class MarkerWrittenOff(Event):
    """The house gave up ``amount`` of it. With a minus, an undo claimed that again."""

    topic = "marker.written_off"

    transfer: str
    amount: int

    def apply(self, marker: "Marker") -> None:
        marker.owed -= self.amount
        marker.written_off += self.amount


@dataclass(kw_only=True)
class Marker(Aggregate):
    """Named after its number: ``M12``."""

    kind = "marker"

    written: MarkerWritten | None = None
    owed: int = 0
    written_off: int = 0
    #: Its payment, unless that has been reversed.
    payment: MarkerPaid | None = None
    is_void: bool = False

    @property
    def terms(self) -> MarkerWritten:
        if self.written is None:
            raise LookupError(f"marker {self.name} has not been written")
        return self.written

    @property
    def status(self) -> Status:
        if self.payment:
            return "replaced" if self.payment.replaced_by else "paid"
        return "void" if self.is_void else "outstanding" if self.owed else "written_off"
