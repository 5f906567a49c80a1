"""The list of gaming days, one day's page, and its book. None of them writes anything."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Literal

from ...domain.days.audit import CountPosting, DayAudit, ExceptionsExplained
from ...domain.days.day import DayEnded
from ...domain.days.figures import Figures, HashedRecord, Period
from ...domain.days.signing import Standing
from ...domain.events import Recorded
from ...domain.refusal import BadInput, NotFound
from ...infrastructure.crypto.checkpoints import parse_note
from ...infrastructure.postgres.sql import statements
from ..context import Context
from ..plurals import counted
from ..queries.filters import ReportFilters
from ..replies.days import (
    DayBook,
    DayCheckpoint,
    DayException,
    DayPosting,
    DayStatus,
    DaySummary,
    DayView,
    Explanation,
    Signature,
    TableCount,
)
from .copies import stored_figures
from .count_views import count_view
from .day_records import record_of
from .ending import closings_of, first_day
from .exception_views import exception_view
from .figure_views import figures_view

_SQL = statements(__file__)
_STATUS_AFTER: dict[str, DayStatus] = {
    "audit.prepared": "prepared",
    "audit.withdrawn": "ended",
    "audit.signed": "signed",
}
_ONE_DAY = timedelta(days=1)
Step = Literal["wait", "choose_first_day", "prepare", "explain", "sign"] | None


def list_days(context: Context) -> list[DaySummary]:
    """From the venue's first day to that of its last event, quiet days included."""
    with closings_of(context) as closings:
        ended = [closing.ended for closing in closings.between()]
        runs = closings.runs_after(ended[-1] if ended else None)
    statuses: dict[str, DayStatus] = {str(closing.day): "ended" for closing in ended}
    for name, topic in context.database.rows(_SQL["last_signatures"]):
        if name in statuses:
            statuses[name] = _STATUS_AFTER[topic]
    events = {one.day: one.leaves for one in ended} | {run.day: run.events for run in runs}
    first = min(events)
    days = (first + _ONE_DAY * n for n in range((max(events) - first).days + 1))
    return [
        {"day": str(day), "status": statuses.get(str(day), "open"), "events": events.get(day, 0)}
        for day in days
    ]


def _status(audit: DayAudit, *, is_ended: bool) -> DayStatus:
    if audit.signed:
        return "signed"
    return "prepared" if audit.prepared else "ended" if is_ended else "open"


def current_figures(context: Context, standing: Standing) -> tuple[HashedRecord, Figures]:
    """A signed day's are as signed. Any other's are as they would be if it were prepared now."""
    hashed, signed = record_of(context, standing.day), standing.audit.signed
    if figures := stored_figures(context, signed.figures if signed else None):
        return hashed, figures
    previous = stored_figures(context, standing.previous) or _unprepared_before(context, standing)
    return hashed, standing.figures(hashed, previous)


def _unprepared_before(context: Context, standing: Standing) -> Figures | None:
    """The closers and slips of the day before, so that exceptions show before it is prepared."""
    if standing.before is None or standing.day <= first_day(context):
        return None
    before = Standing.of(standing.day - _ONE_DAY, standing.load)
    figures = before.figures(
        record_of(context, before.day), stored_figures(context, before.previous)
    )
    nothing = Period(since=standing.day, tables={})
    return figures.model_copy(update={"month": nothing, "year": nothing})


class _Day:
    """What a day's page and its book share."""

    def __init__(self, context: Context, wanted: date | str) -> None:
        day = ReportFilters.model_validate({"day": wanted}).day
        self.context, self.today = context, context.calendar.day_of(context.now())
        first, last = first_day(context), max(self.today, context.store.open_day() or self.today)
        if day is None or not first <= day <= last:
            raise NotFound("unknown_day", f"the venue's gaming days are from {first} to {last}")
        self.day, self.standing = day, Standing.of(day, context.aggregates.load)
        self.hashed, self.figures = current_figures(context, self.standing)
        audit, self.closing = self.standing.audit, self.standing.gaming_day.closing
        self.history = list(context.aggregates.history(audit.stream, last=audit.version))
        self.prepared = self._signature("audit.prepared") if audit.prepared else None
        self.signed = self._signature("audit.signed")

    def _signature(self, topic: str) -> Signature | None:
        for recorded in reversed(self.history):
            if recorded.event.topic == topic:
                return {
                    "staff": recorded.actor,
                    "time": self.context.local(recorded.time),
                    "figures": vars(recorded.event)["figures"],
                    "event": recorded.position,
                }
        return None

    def summary(self) -> DaySummary:
        if self.closing:
            events = self.closing.leaves
        else:
            with closings_of(self.context) as closings:
                latest = closings.latest()
                runs = closings.runs_after(latest.ended if latest else None)
            events = sum(run.events for run in runs if run.day == self.day)
        status = _status(self.standing.audit, is_ended=self.closing is not None)
        return {"day": str(self.day), "status": status, "events": events}

    def start_of(self, day: date) -> str:
        return self.context.local(self.context.calendar.start_of(day))

    def exceptions(self) -> list[DayException]:
        notes = [
            (one, one.event) for one in self.history if isinstance(one.event, ExceptionsExplained)
        ]
        texts = self.context.texts.notes(event.note for _, event in notes)
        latest: dict[str, Explanation] = {}
        for number, (recorded, event) in enumerate(notes, 1):
            explanation: Explanation = {
                "number": number,
                "note": texts.get(event.note, "(erased)"),
                "by": recorded.actor,
                "time": self.context.local(recorded.time),
            }
            latest |= dict.fromkeys(event.exceptions, explanation)
        return [
            exception_view(self.context.money, self.day, flag, latest.get(flag.id))
            for flag in self.figures.exceptions
        ]

    def counts(self, *, until_signed: bool) -> list[TableCount]:
        signed_at = self.signed["event"] if self.signed else None
        return [
            count_view(self.context, table.table, self.day, signed_at, until_signed=until_signed)
            for table in self.hashed.record.tables
        ]


def day_view(context: Context, wanted: date | str) -> DayView:
    day = _Day(context, wanted)
    standing = day.standing
    steps = [] if day.signed else list(_steps(day))
    postings = list(_postings(context, day.history))
    # Findings are only ever added, so those that the figures lack are the last ones.
    known = sum(flag.kind == "verify_finding" for flag in day.figures.exceptions)
    return {
        **day.summary(),
        "starts": day.start_of(day.day),
        "ends": day.start_of(day.day + _ONE_DAY),
        "first_day": str(standing.first_day) if standing.first_day else None,
        "obstacles": [sentence for _, sentence in steps],
        "next_step": steps[0][0] if steps else None,
        "checked": standing.gaming_day.checked,
        "figures": figures_view(
            context, day.hashed.record, day.figures, is_final=bool(day.closing)
        ),
        "exceptions": day.exceptions(),
        "counts": day.counts(until_signed=False),
        "postings": [one for one in postings if one["kind"] == "over_short"],
        "drop_and_win_postings": [one for one in postings if one["kind"] != "over_short"],
        "later_findings": [one.message for one in standing.gaming_day.findings[known:]],
        "prepared": day.prepared,
        "signed": day.signed,
    }


def _steps(day: _Day) -> Iterator[tuple[Step, str]]:
    """What an unsigned day still needs, in order, each with the step that deals with it."""
    standing, figures = day.standing, day.figures
    before, prepared = standing.before, standing.audit.prepared
    if standing.first_day and day.day < standing.first_day:
        yield None, f"The venue signs days from {standing.first_day} on, so not this one."
        return
    if not day.closing and day.day >= day.today:
        ends = day.context.calendar.local(day.context.calendar.start_of(day.day + _ONE_DAY))
        yield "wait", f"The day runs until {ends:%H:%M} on {ends:%Y-%m-%d}."
    if standing.first_day is None:
        yield "choose_first_day", "The venue has not chosen the first day that it signs."
    if unexplained := standing.unexplained(figures):
        needs = "needs" if len(unexplained) == 1 else "need"
        sentence = f"{counted(len(unexplained), 'exception')} {needs} an explanation"
        uncounted = [flag.table or "" for flag in unexplained if flag.kind == "not_counted"]
        or_count = f", or a count of {', '.join(uncounted)} where that is missing" * bool(uncounted)
        yield "explain", f"{sentence}{or_count}."
    if standing.first_day and before and not before.prepared:
        yield "wait", f"The day before, {before.name}, must be prepared first."
    if not prepared:
        yield "prepare", "An auditor or a compliance officer must prepare it."
    elif prepared.figures != figures.digest:
        yield "prepare", "Its figures have changed since it was prepared, so prepare it again."
    if standing.first_day and before and not before.signed:
        yield "wait", f"The day before, {before.name}, must be signed first."
    other = f"other than {prepared.staff}" if prepared else "else"
    yield "sign", f"Somebody {other}, an auditor or a compliance officer, must sign it."


def _postings(context: Context, history: list[Recorded]) -> Iterator[DayPosting]:
    for recorded in history:
        if isinstance(posting := recorded.event, CountPosting):
            yield {
                "transfer": posting.transfer,
                "kind": posting.kind,
                "table": posting.table,
                "amount": context.money.plain(posting.change),
                "posted_on": str(recorded.day),
                "after_signing": posting.after_signing,
            }


def day_book(context: Context, wanted: date | str) -> DayBook:
    day = _Day(context, wanted)
    if day.closing is None:
        raise BadInput("day_not_ended", f"{day.day} has no book until it has been ended")
    return {
        **day.summary(),
        "venue": context.charter.name,
        "currency": context.money.code,
        "starts": day.start_of(day.day),
        "ends": day.start_of(day.day + _ONE_DAY),
        "figures": figures_view(context, day.hashed.record, day.figures, is_final=True),
        "exceptions": day.exceptions(),
        "counts": day.counts(until_signed=True),
        "prepared": day.prepared,
        "signed": day.signed,
        "closing": day.closing.digest,
        "checkpoint": _checkpoint(context, day.closing),
    }


def _checkpoint(context: Context, closing: DayEnded) -> DayCheckpoint | None:
    for (note,) in context.database.rows(_SQL["covering_checkpoint"], {"size": closing.size}):
        checkpoint = parse_note(note)
        return {"size": checkpoint.size, "root": checkpoint.root.hex(), "note": note}
    return None
