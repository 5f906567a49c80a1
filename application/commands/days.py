"""An auditor's commands: choosing the first day, and explaining, preparing and signing each."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Annotated, NamedTuple, Self

from pydantic import Field, PrivateAttr

from ...domain.days import audit
from ...domain.days.audit import AUDITORS, THE_SIGNING, DayAudit, Signing
from ...domain.days.count_results import expected_of
from ...domain.days.figures import HashedRecord
from ...domain.days.record import Flag
from ...domain.days.signing import Standing
from ...domain.refusal import PrivateRefusal, Refusal
from ...domain.venue.venue import THE_VENUE, Venue
from ..auth.tokens import Denied
from ..days.copies import copies_of, stored_figures
from ..fields import Prose
from ..queries.filters import Day
from ..replies.days import ExplainedReply, FirstDayReply, PreparedReply, SignedReply
from ..writing.unit_of_work import UnitOfWork
from .approval import require_second_person
from .command import Command

_MOST_EXPLAINED = 2000


def _require_none(objections: Iterable[Refusal]) -> None:
    for refusal in objections:
        raise refusal


def _days(first: date, before: date) -> Iterator[date]:
    return (first + timedelta(days=n) for n in range((before - first).days))


class StartSigning(Command):
    """Choose the first gaming day that the venue signs. It can change until that day is signed."""

    name = "day.start-signing"
    roles = AUDITORS
    reply = FirstDayReply
    reads_store = True

    day: Day = Field(description="The gaming day: YYYY-MM-DD.")

    def decide(self, work: UnitOfWork) -> FirstDayReply:
        signing = work.load(Signing, THE_SIGNING)
        chosen = signing.first_day
        if chosen == self.day:
            return {"first_day": self.day.isoformat()}
        if chosen and work.load(DayAudit, str(chosen)).signed:
            raise Refusal("day_signed", f"{chosen} is signed, so it stays the first day")
        founded = work.context.aggregates.event(Venue.stream_of(THE_VENUE), 1).day
        if not founded <= self.day <= work.day:
            raise Refusal("unknown_day", f"choose a gaming day from {founded} to {work.day}")
        work.record(signing, audit.FirstDayChosen(day=self.day))
        for day in _days(chosen or self.day, self.day):
            if (dropped := work.load(DayAudit, str(day))).prepared:
                work.record(dropped, audit.PreparationWithdrawn())
                for posting in audit.post_up_to(dropped, {}):
                    work.record(dropped, posting)
        return {"first_day": self.day.isoformat()}


class Groundwork(NamedTuple):
    """What was read of an ended day before its command was queued."""

    hashed: HashedRecord
    exceptions: tuple[Flag, ...] = ()


class DayCommand(Command):
    """A Session reads the whole day first, in application/days/groundwork.py."""

    roles = AUDITORS
    reads_store = True

    day: Day = Field(description="The gaming day: YYYY-MM-DD.")
    _groundwork: Groundwork | None = PrivateAttr(default=None)

    def after(self, groundwork: Groundwork) -> Self:
        ready = self.model_copy()
        ready._groundwork = groundwork  # noqa: SLF001
        return ready

    def authorise(self, work: UnitOfWork) -> None:
        super().authorise(work)
        if not work.actor.roles & self.roles:
            raise Denied("forbidden", f"{self.name} needs a person, not the system")

    def subjects(self) -> list[str]:
        return [self.day.isoformat()]

    def groundwork(self) -> Groundwork:
        if self._groundwork is None:
            raise PrivateRefusal("day_changed", f"{self.day} changed just now; send this again")
        return self._groundwork


class ExplainExceptions(DayCommand):
    """Explain some of an ended day's exceptions with one note, in place of any earlier note."""

    name = "day.explain"
    reply = ExplainedReply

    exceptions: tuple[Annotated[str, Field(min_length=1, max_length=200)], ...] = Field(
        min_length=1, max_length=_MOST_EXPLAINED, description="Their ids, as the day shows them."
    )
    note: Prose

    def decide(self, work: UnitOfWork) -> ExplainedReply:
        standing = Standing.of(self.day, work.load)
        _require_none(standing.against_explaining())
        known = {flag.id for flag in self.groundwork().exceptions}
        named = tuple(dict.fromkeys(self.exceptions))
        if unknown := [number for number, one in enumerate(self.exceptions, 1) if one not in known]:
            # The refusal is stored for ever, so it does not quote what may be a misplaced note.
            raise Refusal(
                "unknown_exception",
                f"id number {unknown[0]} of those given is not an exception of {self.day}; "
                f"`croupier day show {self.day}` lists them",
            )
        note = work.keep("note", str(self.day), self.note)
        work.record(standing.audit, audit.ExceptionsExplained(exceptions=named, note=note))
        return {
            "day": self.day.isoformat(),
            "explained": list(named),
            "unexplained": len(known - set(standing.audit.explained)),
        }


class PrepareDay(DayCommand):
    """End and verify a day, post what its counts found, and put the first signature on it."""

    name = "day.prepare"
    reply = PreparedReply

    def decide(self, work: UnitOfWork) -> PreparedReply:
        standing, staff = Standing.of(self.day, work.load), work.actor.name
        _require_none(standing.against_preparing())
        hashed, file = self.groundwork().hashed, standing.audit
        _require_none(standing.against_person(staff, hashed.record))
        figures = standing.figures(hashed, stored_figures(work.context, standing.previous))
        with copies_of(work.context) as copies:
            copies.keep(figures)
        prepared = audit.DayPrepared(
            staff=staff, figures=figures.digest, expected=expected_of(hashed.record)
        )
        if prepared != file.prepared:
            work.record(file, prepared)
        posted = 0
        for posting in audit.post_up_to(file, standing.results(hashed.record)):
            work.record(file, posting)
            if isinstance(posting, audit.OverShortPosted):
                posted += posting.change
        return {
            "day": self.day.isoformat(),
            "status": "prepared",
            "figures": figures.digest,
            "posted": work.money.plain(posted),
            "unexplained": len(standing.unexplained(figures)),
        }


class SignDay(DayCommand):
    """Give a day that somebody else prepared its second signature. It is never reopened."""

    name = "day.sign"
    reply = SignedReply

    figures: str | None = Field(
        default=None,
        pattern="^[0-9a-f]{64}$",
        description="The hash of the figures that you read. With it, you sign no others.",
    )

    def decide(self, work: UnitOfWork) -> SignedReply:
        standing, staff = Standing.of(self.day, work.load), work.actor.name
        _require_none(standing.against_explaining())
        hashed = self.groundwork().hashed
        figures = standing.figures(hashed, stored_figures(work.context, standing.previous))
        if prepared := standing.audit.prepared:
            if prepared.staff == staff:
                raise Refusal("own_request", f"you prepared {self.day}, so somebody else must sign")
            require_second_person(work, prepared.staff, standing.controls)
        _require_none(standing.against_signing(figures))
        _require_none(standing.against_people(staff, hashed.record))
        if self.figures not in (None, figures.digest):
            raise Refusal(
                "figures_changed", f"those are not the figures of {self.day} now; read it again"
            )
        signed = audit.DaySigned(
            staff=staff, figures=figures.digest, via_provider=work.actor.via_provider
        )
        work.record(standing.audit, signed)
        return {"day": self.day.isoformat(), "status": "signed", "figures": figures.digest}
