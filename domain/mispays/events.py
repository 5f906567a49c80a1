"""The mispays of one coup: what the dealer really paid, where it was not what was owed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from ..corrections.coups import Played
from ..events import Aggregate, Event, Posting, Recorded
from ..refusal import NotFound, Refusal

Status = Literal["open", "put_right", "written_off", "taken_back"]

#: What the id of a transfer in this stream starts with.
TRANSFER_PREFIX = "mispay."
#: In these, somebody still has more or less than the coup's own transfers gave them.
UNREPAID: tuple[Status, ...] = ("open", "written_off")


class MispayRecorded(Event):
    """The dealer paid or collected another amount than was owed. Its transfers follow.

    Both are the person's net gain on the coup: after commission, and with a minus for a loss.
    """

    topic = "mispays.recorded"

    coup: str
    customer: str
    #: Who banked the coup, in which tenure, and who dealt it.
    banker: str
    tenure: int
    dealer: str | None
    owed: int
    paid: int
    reason: str | None

    def apply(self, file: "Mispays") -> None:
        file.latest[self.customer] = Mispay(self, "open")


class MispayStatusChanged(Event):
    """A mispay was put right, written off, taken back or opened again. Any transfers follow."""

    topic = "mispays.status_changed"

    coup: str
    customer: str
    status: Status
    reason: str | None

    def apply(self, file: "Mispays") -> None:
        if mispay := file.latest.get(self.customer):
            mispay.status = self.status


class MispayPosted(Posting):
    """A mispay moved money, none of it on a table."""

    topic = "mispays.posted"
    kind = "mispay"

    table: str
    coup: str
    customer: str


@dataclass(slots=True)
class Mispay:
    recorded: MispayRecorded
    status: Status

    def excess(self, status: Status | None = None) -> int:
        """What the person holds beyond what was owed, as things stand or in another status."""
        is_unrepaid = (status or self.status) in UNREPAID
        return self.recorded.paid - self.recorded.owed if is_unrepaid else 0


@dataclass(kw_only=True)
class Mispays(Aggregate):
    """Named after its coup."""

    kind = "mispays"

    #: Each person's latest mispay on the coup. Any earlier one was taken back.
    latest: dict[str, Mispay] = field(default_factory=dict)

    def of(self, customer: str) -> Mispay:
        if customer not in self.latest:
            raise NotFound("unknown_mispay", f"{customer} has no mispay on {self.name}")
        return self.latest[customer]

    def next_transfer(self) -> str:
        return f"{TRANSFER_PREFIX}{self.name}.{self.version + 1}"


def mispays_from(coup: str, events: Iterable[Recorded]) -> Mispays:
    file = Mispays(name=coup)
    for recorded in events:
        file.fold(recorded)
    return file


def owed_to(played: Played, customer: str) -> int:
    """By the coup's own transfers. A correction is paid off the table, so it does not count."""
    nets = [wager.net for wager in played.settlement.wagers if wager.customer == customer]
    if not nets:
        raise Refusal("no_such_bet", f"{customer} had no stake settled on {played.coup}")
    return sum(nets)


def require_recordable(file: Mispays, customer: str, owed: int, paid: int) -> None:
    if paid == owed:
        raise Refusal("paid_as_owed", f"that is what {customer} was owed on {file.name}")
    if customer in file.latest and file.latest[customer].status != "taken_back":
        raise Refusal(
            "mispay_recorded",
            f"{customer} has a mispay on {file.name} already; if it is wrong, take it back first",
        )


def require_change(file: Mispays, customer: str, status: Status) -> Mispay:
    mispay = file.of(customer)
    which, now = f"{customer}'s mispay on {file.name}", mispay.status.replace("_", " ")
    if status != "open" and mispay.status != "open":
        raise Refusal("mispay_not_open", f"{which} was {now}")
    if status == "open" and mispay.status not in ("put_right", "written_off"):
        raise Refusal("cannot_reopen", f"{which} is {now}, not put right or written off")
    return mispay


def require_correctable(file: Mispays, parties: Iterable[str]) -> None:
    """A correction moves what was owed. With a mispay unrepaid, that could pay somebody twice."""
    for party in parties:
        if (mispay := file.latest.get(party)) and mispay.excess():
            first = "reopen it, then " if mispay.status == "written_off" else ""
            raise Refusal(
                "mispay_stands",
                f"{party} was mispaid on {file.name}; {first}put that right or take it back first",
            )
