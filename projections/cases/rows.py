"""Disputes, corrections, and the record of access."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain.corrections import events as corrections
from ...domain.events import Recorded
from ...domain.venue.access import AccessRecorded
from ..copy_text import Json
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic
from . import dispute_rows


class CorrectionEntryRow(NamedTuple):
    """A request for a correction, or its approval or rejection."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    subject: str
    entry: str
    correction: str
    action: str | None
    dispute: str | None
    reverses: str | None
    reason: str | None
    changes: Json
    cards: str | None


class AccessRow(NamedTuple):
    """A sign-in, denial, look-up or export."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    activity: str
    subject: str
    login: str | None


class Cases(Projection):
    name = "cases"
    tables = (
        *dispute_rows.TABLES,
        ProjectionTable(CorrectionEntryRow, "correction_rows", "correction_entries"),
        ProjectionTable(AccessRow, "access_rows", "access_log"),
    )

    def handlers(self) -> dict[str, Handler]:
        return {
            **dispute_rows.HANDLERS,
            corrections.CorrectionRequested.topic: _correction,
            corrections.CorrectionApproved.topic: _correction,
            corrections.CorrectionRejected.topic: _correction,
            AccessRecorded.topic: _access,
        }


def _correction(recorded: Recorded, event: Any) -> Iterator[CorrectionEntryRow]:
    fields, is_request = vars(event), isinstance(event, corrections.CorrectionRequested)
    yield CorrectionEntryRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        subject=name_of(recorded),
        entry=short_topic(recorded),
        correction=event.correction,
        action=fields.get("command") or fields.get("action"),
        dispute=fields.get("dispute"),
        reverses=fields.get("reverses"),
        reason=fields.get("reason"),
        changes=event.changes if is_request else None,
        cards=" ".join(event.cards) if is_request else None,
    )


def _access(recorded: Recorded, event: AccessRecorded) -> Iterator[AccessRow]:
    yield AccessRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        activity=event.activity,
        subject=event.subject,
        login=event.login,
    )
