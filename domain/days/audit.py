"""What people add to an ended day: explanations, what its counts post, and two signatures."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

from .. import ledger
from ..events import Aggregate, Event, Posting
from .count_results import Counted, CountResult, Expected, result_of

#: A venue's log holds one stream that says from which day it signs, under this name.
THE_SIGNING = "main"
#: A transfer that a count posts is named after its day: ``DAY-2026-03-14.2``.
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

    ``expected`` is what the record says of each table, so that a later count can be posted.
    """

    topic = "audit.prepared"

    staff: str
    figures: str
    expected: dict[str, Expected]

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
    """A table's count was agreed or amended after signing. What that changes is posted next.

    ``difference`` is the change in its over or short, and ``win`` in a win that its count gives.
    """

    topic = "audit.amended"

    table: str
    difference: int
    win: int = 0


class CountPosting(Posting):
    """A transfer that follows from a count. ``reference`` is the day that it concerns."""

    table: str
    reference: str
    after_signing: bool

    @staticmethod
    def sides(table: str) -> tuple[str, str]:
        """The debit and the credit for a sum above zero. One below zero goes the other way."""
        raise NotImplementedError

    @property
    def change(self) -> int:
        """The amount, with a minus if it goes the other way, as a shortage or a loss does."""
        return self.amount if self.credit == self.sides(self.table)[1] else -self.amount

    def apply(self, audit: "DayAudit") -> None:
        posted = audit.posted.setdefault(self.table, {})
        posted[self.kind] = posted.get(self.kind, 0) + self.change


class OverShortPosted(CountPosting):
    """A count found more or less than the record. ``reference`` is the day that it concerns."""

    topic = "audit.over_short_posted"
    kind = "over_short"

    @staticmethod
    def sides(table: str) -> tuple[str, str]:
        """It never touches a bank, since the cage makes a tray up to the record between days."""
        return ledger.COUNT_DIFFERENCES, ledger.OVER_SHORT


class UnrecordedDropPosted(CountPosting):
    """At a table that tracks no bets, the count found cash whose chips were sold unrecorded."""

    topic = "audit.unrecorded_drop_posted"
    kind = "unrecorded_drop"

    @staticmethod
    def sides(table: str) -> tuple[str, str]:
        return ledger.drop(table), ledger.CHIPS


class DropCounted(CountPosting):
    """The count emptied a day's cash from a table's drop box into the cage."""

    topic = "audit.drop_counted"
    kind = "drop_counted"

    @staticmethod
    def sides(table: str) -> tuple[str, str]:
        return ledger.cage("cash"), ledger.drop(table)


class CountedWinPosted(CountPosting):
    """The count gave the win of a table that tracks no bets: chips that the house won back."""

    topic = "audit.counted_win_posted"
    kind = "counted_win"

    @staticmethod
    def sides(table: str) -> tuple[str, str]:
        return ledger.CHIPS, ledger.VAULT


#: In the order of ``CountResult``'s fields.
COUNT_POSTINGS = (OverShortPosted, UnrecordedDropPosted, DropCounted, CountedWinPosted)


@dataclass(kw_only=True)
class DayAudit(Aggregate):
    """Named after its date: ``2026-03-14``."""

    kind = "audit"

    #: The ids of the exceptions that have an explanation.
    explained: list[str] = field(default_factory=list)
    prepared: DayPrepared | None = None
    signed: DaySigned | None = None
    #: What has been posted for this day so far, by table and then by kind of transfer.
    posted: dict[str, dict[str, int]] = field(default_factory=dict)

    def posted_for(self, table: str) -> CountResult:
        return CountResult(**self.posted.get(table, {}))


def _postings(audit: DayAudit, table: str, result: CountResult) -> Iterator[CountPosting]:
    for posting, due, posted in zip(COUNT_POSTINGS, result, audit.posted_for(table), strict=True):
        if difference := due - posted:
            debit, credit = posting.sides(table)
            yield posting(
                transfer=f"{TRANSFER_PREFIX}{audit.name}.{audit.version + 1}",
                debit=debit if difference > 0 else credit,
                credit=credit if difference > 0 else debit,
                amount=abs(difference),
                table=table,
                reference=audit.name,
                after_signing=audit.signed is not None,
            )


def post_up_to(audit: DayAudit, results: Mapping[str, CountResult]) -> Iterator[CountPosting]:
    """What brings the day's postings to these results. Record each before taking the next."""
    for table in sorted({*results, *audit.posted}):
        yield from _postings(audit, table, results.get(table, CountResult()))


def after_count(
    audit: DayAudit, table: str, counted: Counted, last_closer: int | None
) -> Iterator[Event]:
    """What follows a count, or one of the day before: nothing, until the day is signed.

    Record each event before taking the next.
    """
    if audit.signed and audit.prepared:
        result = result_of(audit.prepared.expected.get(table, Expected()), counted, last_closer)
        posted = audit.posted_for(table)
        yield SignedDayAmended(
            table=table,
            difference=result.over_short - posted.over_short,
            win=result.counted_win - posted.counted_win,
        )
        yield from _postings(audit, table, result)
