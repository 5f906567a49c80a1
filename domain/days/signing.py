"""When a day may be prepared and signed. The commands, the day's page and verify all ask here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from ..events import Event, Recorded
from ..refusal import Refusal
from ..table.count import Count
from ..venue.controls import THE_CONTROLS, Controls, VenueControls
from . import audit
from .audit import THE_SIGNING, DayAudit, Signing
from .count_results import Counted, CountResult, results_of
from .day import GamingDay
from .figures import Figures, HashedRecord, figures_of
from .record import DayRecord, Flag

#: Gives an aggregate, by its class and name, as it stands at the moment in question.
Load = Callable[[type[Any], str], Any]


def agreed_count(load: Load, table: str, day: date) -> Counted | None:
    agreed = load(Count, f"{table}:{day}").standing
    return Counted(closer=agreed[0], drop=agreed[1]) if agreed else None


def opens_with_count(file: DayAudit, table: str) -> bool:
    """Whether a prepared day takes this table's opener from the count of the day before."""
    expected = file.prepared.expected.get(table) if file.prepared else None
    return expected is not None and expected.opens_with_count


def amendments(load: Load, file: DayAudit, table: str) -> Iterable[Event]:
    """What brings a signed day up to the table's counts. Record each before taking the next."""
    day = date.fromisoformat(file.name)
    counted, last = agreed_count(load, table, day), None
    if opens_with_count(file, table):
        last = agreed_count(load, table, day - timedelta(days=1))
    return audit.after_count(file, table, counted, last.closer if last else None) if counted else ()


@dataclass(frozen=True)
class Standing:
    """How a day stands at one moment."""

    day: date
    load: Load
    gaming_day: GamingDay
    audit: DayAudit
    first_day: date | None
    controls: Controls
    #: The audit of the day before. None for the first day that the venue signs.
    before: DayAudit | None

    @classmethod
    def of(cls, day: date, load: Load) -> "Standing":
        first_day = load(Signing, THE_SIGNING).first_day
        return cls(
            day,
            load,
            load(GamingDay, str(day)),
            load(DayAudit, str(day)),
            first_day,
            load(VenueControls, THE_CONTROLS).controls,
            None if day == first_day else load(DayAudit, str(day - timedelta(days=1))),
        )

    @property
    def previous(self) -> str | None:
        """The hash of the figures that this day's go on from."""
        return self.before.prepared.figures if self.before and self.before.prepared else None

    def counts(self, record: DayRecord) -> dict[str, Counted]:
        return {
            table.table: counted
            for table in record.tables
            if (counted := agreed_count(self.load, table.table, self.day))
        }

    def last_closers(self, record: DayRecord) -> dict[str, int]:
        before = self.day - timedelta(days=1)
        return {
            table.table: counted.closer
            for table in record.tables
            if table.opens_with_count and (counted := agreed_count(self.load, table.table, before))
        }

    def results(self, record: DayRecord) -> dict[str, CountResult]:
        return results_of(record, self.counts(record), self.last_closers(record))

    def figures(self, hashed: HashedRecord, previous: Figures | None) -> Figures:
        counts, threshold = self.counts(hashed.record), self.controls.explain_variance_above
        findings, last_closers = self.gaming_day.findings, self.last_closers(hashed.record)
        return figures_of(hashed, counts, previous, findings, threshold, last_closers)

    def unexplained(self, figures: Figures) -> list[Flag]:
        explained = set(self.audit.explained)
        return [flag for flag in figures.exceptions if flag.id not in explained]

    def against_explaining(self) -> Iterator[Refusal]:
        if self.audit.signed:
            yield Refusal("day_signed", f"{self.day} is signed, and is never reopened")
        if not self.gaming_day.closing:
            yield Refusal("day_not_ended", f"gaming day {self.day} has not ended yet")

    def _against_either_signature(self) -> Iterator[Refusal]:
        yield from self.against_explaining()
        if self.first_day is None:
            yield Refusal(
                "no_first_day",
                "the venue has not chosen the first day that it signs; use `day start-signing`",
            )
        elif self.day < self.first_day:
            yield Refusal("before_first_day", f"the venue signs days from {self.first_day} on")

    def against_preparing(self) -> Iterator[Refusal]:
        yield from self._against_either_signature()
        if self.before and not self.before.prepared:
            yield Refusal("out_of_order", f"prepare {self.before.name} first")
        if not self.gaming_day.checked:
            yield Refusal(
                "day_not_checked",
                f"{self.day} could not be verified; `croupier verify --day {self.day}` says why",
            )

    def against_signing(self, figures: Figures) -> Iterator[Refusal]:
        yield from self._against_either_signature()
        if self.before and not self.before.signed:
            yield Refusal(
                "out_of_order", f"days are signed in order; sign {self.before.name} first"
            )
        if not self.audit.prepared:
            yield Refusal("day_not_prepared", f"somebody must prepare {self.day} first")
        elif self.audit.prepared.figures != figures.digest:
            yield Refusal(
                "figures_changed",
                f"the figures of {self.day} have changed since it was prepared; prepare it again",
            )
        if open_ := self.unexplained(figures):
            more = f" and {len(open_) - 1} more" if len(open_) > 1 else ""
            yield Refusal("unexplained_exceptions", f"explain {open_[0].id}{more} first")

    def against_person(self, staff: str, record: DayRecord) -> Iterator[Refusal]:
        if self.controls.independent_auditors and staff in record.movers:
            yield Refusal(
                "not_independent",
                f"{staff} moved money on {self.day}, so somebody else must prepare and sign it",
            )

    def against_people(self, signer: str, record: DayRecord) -> Iterator[Refusal]:
        """The preparer is judged again, since the controls may have been tightened since."""
        yield from self.against_person(signer, record)
        if self.audit.prepared:
            yield from self.against_person(self.audit.prepared.staff, record)


def as_before(position: int, history: Callable[[str], Iterable[Recorded]]) -> Load:
    """Loads each aggregate as it was before a position. It reads whole streams, so short ones."""

    def load(kind: type[Any], name: str) -> Any:
        aggregate = kind(name=name)
        for recorded in history(aggregate.stream):
            if recorded.position < position:
                aggregate.fold(recorded)
        return aggregate

    return load
