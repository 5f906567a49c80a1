"""Disputes about a coup, and the docket of those that are open."""

from dataclasses import dataclass, field
from typing import Literal

from ..events import Aggregate, Event
from ..refusal import Refusal

Outcome = Literal["upheld", "rejected", "withdrawn"]

#: A venue's log holds one Docket stream, under this name.
THE_DOCKET = "main"


@dataclass(kw_only=True)
class Dispute(Aggregate):
    kind = "dispute"

    coup: str = ""
    customer: str | None = None
    outcome: Outcome | None = None

    @property
    def subject(self) -> str:
        """Whose notes these are, for erasure."""
        return self.customer or self.name


class DisputeOpened(Event):
    """Somebody questioned a coup. ``customer`` is the complainant, if there is one."""

    topic = "dispute.opened"

    coup: str
    customer: str | None
    note: str

    def apply(self, dispute: Dispute) -> None:
        dispute.coup, dispute.customer = self.coup, self.customer


class NoteAdded(Event):
    """A note joined the case."""

    topic = "dispute.note_added"

    note: str


class VideoReferenced(NoteAdded):
    """A note says where the surveillance video is."""

    topic = "dispute.video_referenced"


class DisputeDecided(Event):
    """The case closed."""

    topic = "dispute.decided"

    outcome: Outcome
    note: str

    def apply(self, dispute: Dispute) -> None:
        dispute.outcome = self.outcome


@dataclass(kw_only=True)
class Docket(Aggregate):
    """The open disputes, so that an erasure can be refused without reading a projection."""

    kind = "docket"

    #: The customers whom each open dispute concerns.
    open: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def concerning(self, customer: str) -> str | None:
        return next(
            (dispute for dispute, parties in self.open.items() if customer in parties), None
        )


class DisputeListed(Event):
    """An open dispute concerns these customers: the complainant, the banker and all who staked."""

    topic = "docket.dispute_listed"

    dispute: str
    parties: tuple[str, ...]

    def apply(self, docket: Docket) -> None:
        docket.open[self.dispute] = self.parties


class DisputeStruck(Event):
    """A dispute is no longer open."""

    topic = "docket.dispute_struck"

    dispute: str

    def apply(self, docket: Docket) -> None:
        docket.open.pop(self.dispute, None)


def require_undecided(dispute: Dispute) -> None:
    if dispute.outcome:
        raise Refusal("dispute_decided", f"dispute {dispute.name} was {dispute.outcome}")
