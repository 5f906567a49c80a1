"""Disputes, and the docket: the list of those that are open."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from pydantic import AwareDatetime

from ..events import Aggregate, Event
from ..refusal import Refusal

Outcome = Literal["upheld", "rejected", "withdrawn"]

#: A venue's log holds one Docket stream, under this name.
THE_DOCKET = "main"
#: The most coups that one dispute can be tied to.
MOST_COUPS = 100


@dataclass(kw_only=True)
class Dispute(Aggregate):
    kind = "dispute"

    #: The coups that it is tied to, in the order of tying.
    coups: tuple[str, ...] = ()
    #: The complainant, if there is one and they are known.
    customer: str | None = None
    #: The complainant, if they were named at the opening and have not been untied.
    opened_for: str | None = None
    claimed: int | None = None
    report_from: int | None = None
    regulator_told: bool = False
    outcome: Outcome | None = None

    @property
    def subject(self) -> str:
        """What its notes are stored under. Erasure finds them under either."""
        return self.opened_for or self.name

    @property
    def awaits_report(self) -> bool:
        """Whether the regulator must be told, and has not been."""
        return must_be_reported(self.claimed, self.report_from) and not self.regulator_told

    def require_covers(self, subject: str, parties: Collection[str]) -> None:
        """A correction under a dispute is of a tied coup's shoe, a coup of that, or a party."""
        shoes = {coup.rpartition("-")[0] for coup in self.coups}
        if subject in (*shoes, *parties) or subject.rpartition("-")[0] in shoes:
            return
        about = ", ".join(self.coups) or "no coup yet"
        raise Refusal("other_dispute", f"dispute {self.name} is about {about}")

    def subject_of_reason(self, corrected: str) -> str:
        """What to store a correction's reason under, so that the complainant's erasure finds it."""
        return corrected if self.customer is None and is_customer_id(corrected) else self.subject


def is_customer_id(name: str) -> bool:
    return re.fullmatch("C[0-9]+", name) is not None


def must_be_reported(claimed: int | None, report_from: int | None) -> bool:
    return claimed is not None and report_from is not None and claimed >= report_from


class DisputeOpened(Event):
    """Somebody complained. ``customer`` is the complainant, if there is one and they are known."""

    topic = "dispute.opened"
    #: Version 1 always had a coup.
    schema_version = 2
    upcasts: ClassVar = {1: dict}

    coup: str | None
    customer: str | None
    note: str
    #: Where and when the complainant says that it happened.
    table: str | None = None
    at: AwareDatetime | None = None
    claimed: int | None = None
    #: The controls ``dispute_reply_days`` and ``report_disputes_from``, as they were then.
    reply_days: int | None = None
    report_from: int | None = None

    def apply(self, dispute: Dispute) -> None:
        dispute.coups = (self.coup,) if self.coup else ()
        dispute.customer = dispute.opened_for = self.customer
        dispute.claimed, dispute.report_from = self.claimed, self.report_from


class CoupTied(Event):
    """The dispute is about this coup too."""

    topic = "dispute.coup_tied"

    coup: str

    def apply(self, dispute: Dispute) -> None:
        dispute.coups += (self.coup,)


class CoupUntied(Event):
    """The dispute is not about this coup after all."""

    topic = "dispute.coup_untied"

    coup: str

    def apply(self, dispute: Dispute) -> None:
        dispute.coups = tuple(coup for coup in dispute.coups if coup != self.coup)


class CustomerTied(Event):
    """The complainant is this customer."""

    topic = "dispute.customer_tied"

    customer: str

    def apply(self, dispute: Dispute) -> None:
        dispute.customer = self.customer


class CustomerUntied(Event):
    """This customer is not the complainant after all."""

    topic = "dispute.customer_untied"

    customer: str

    def apply(self, dispute: Dispute) -> None:
        dispute.customer = dispute.opened_for = None


class AmountClaimed(Event):
    """The complainant asks for this amount, in place of any earlier one."""

    topic = "dispute.amount_claimed"

    claimed: int

    def apply(self, dispute: Dispute) -> None:
        dispute.claimed = self.claimed


class RegulatorTold(Event):
    """The regulator was told of the dispute. The note says who, when and how."""

    topic = "dispute.regulator_told"

    note: str

    def apply(self, dispute: Dispute) -> None:
        dispute.regulator_told = True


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
    #: The explanation that was written for the customer.
    details: str | None = None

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


class ComplainantChanged(Event):
    """This customer was tied to a dispute or untied from it. Their erasure must look there."""

    topic = "docket.complainant_changed"

    dispute: str
    customer: str


class DisputeStruck(Event):
    """A dispute is no longer open."""

    topic = "docket.dispute_struck"

    dispute: str

    def apply(self, docket: Docket) -> None:
        docket.open.pop(self.dispute, None)


def require_undecided(dispute: Dispute) -> None:
    if dispute.outcome:
        raise Refusal("dispute_decided", f"dispute {dispute.name} was {dispute.outcome}")
