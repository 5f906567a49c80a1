"""What people add to an ended day: explanations, over and short, and two signatures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from .. import ledger
from ..events import Aggregate, Event, Posting

#: A venue's log holds one stream that says from which day it signs, under this name.
THE_SIGNING = "main"
#: A transfer of over or short is named after its day: ``DAY-2026-03-14.2``.
TRANSFER_PREFIX = "DAY-"
AUDITORS = frozenset({"auditor", "compliance"})


class FirstDayChosen(Event):
    """The venue signs every gaming day from ``day`` on."""

    topic = "signing.first_day_chosen"

    day: date

    def apply(self, signing: "Signing") -> None:
        signing.first_day = self.day


@dataclass(kw_only=True)
class Signing(Aggregate):
    kind = "signing"

    first_day: date | None = None


class ExceptionsExplained(Event):
    """One note explains these exceptions, in place of any earlier one. ``note`` is a hash."""

    topic = "audit.explained"

    exceptions: tuple[str, ...]
    note: str

    def apply(self, audit: "DayAudit") -> None:
        audit.explained = sorted({*audit.explained, *self.exceptions})


class DayPrepared(Event):
    """The first signature, over the SHA-256 of the day's figures. Its transfers follow.

    ``expected`` is what the record says that each table's closer and drop come to together.
    """

    topic = "audit.prepared"

    staff: str
    figures: str
    expected: dict[str, int]

    def apply(self, audit: "DayAudit") -> None:
        audit.prepared = self


class PreparationWithdrawn(Event):
    """A later first day was chosen, so this day will not be signed. Its transfers are undone."""

    topic = "audit.withdrawn"

    def apply(self, audit: "DayAudit") -> None:
        audit.prepared = None


class DaySigned(Event):
    """The second signature, over the same figures. The day is never reopened."""

    topic = "audit.signed"

    staff: str
    figures: str
    #: Whether the signer had signed in at the identity provider, and not with a token.
    via_provider: bool

    def apply(self, audit: "DayAudit") -> None:
        audit.signed = self


class SignedDayAmended(Event):
    """A table's count was agreed or amended after signing. Any ``difference`` is posted next."""

    topic = "audit.amended"

    table: str
    difference: int


class OverShortPosted(Posting):
    """A count found more or less than the record. ``reference`` is the day that it concerns."""

    topic = "audit.over_short_posted"
    kind = "over_short"

    table: str
    reference: str
    after_signing: bool

    @property
    def over(self) -> int:
        """The amount, with a minus for a shortage."""
        return self.amount if self.credit == ledger.OVER_SHORT else -self.amount

    def apply(self, audit: "DayAudit") -> None:
        audit.posted[self.table] = audit.posted.get(self.table, 0) + self.over


@dataclass(kw_only=True)
class DayAudit(Aggregate):
    """Named after its date: ``2026-03-14``."""

    kind = "audit"

    #: The ids of the exceptions that have an explanation.
    explained: list[str] = field(default_factory=list)
    prepared: DayPrepared | None = None
    signed: DaySigned | None = None
    #: The over or short that has been posted for this day so far, by table.
    posted: dict[str, int] = field(default_factory=dict)


def _posting(audit: DayAudit, table: str, over: int) -> OverShortPosted:
    """It never touches a bank, since the cage makes a tray up to the record between days."""
    house, cage = ledger.OVER_SHORT, ledger.COUNT_DIFFERENCES
    return OverShortPosted(
        transfer=f"{TRANSFER_PREFIX}{audit.name}.{audit.version + 1}",
        debit=cage if over > 0 else house,
        credit=house if over > 0 else cage,
        amount=abs(over),
        table=table,
        reference=audit.name,
        after_signing=audit.signed is not None,
    )


def post_up_to(audit: DayAudit, variances: Mapping[str, int]) -> Iterator[OverShortPosted]:
    """What brings the day's postings to these variances. Record each before taking the next."""
    for table in sorted({*variances, *audit.posted}):
        if difference := variances.get(table, 0) - audit.posted.get(table, 0):
            yield _posting(audit, table, difference)


def after_count(audit: DayAudit, table: str, counted: int) -> Iterator[Event]:
    """What follows when a closer and drop come to ``counted``: nothing, until the day is signed.

    Record each event before taking the next.
    """
    if audit.signed and audit.prepared:
        variance = counted - audit.prepared.expected.get(table, 0)
        difference = variance - audit.posted.get(table, 0)
        yield SignedDayAmended(table=table, difference=difference)
        if difference:
            yield _posting(audit, table, difference)
