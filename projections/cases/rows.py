"""Disputes, corrections, and the record of access."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain.corrections import dispute
from ...domain.corrections import events as corrections
from ...domain.events import Recorded
from ...domain.venue.access import AccessRecorded
from ..copy_text import Json
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic


class DisputeEntryRow(NamedTuple):
    """A dispute's opening, a note or video reference on it, or its decision."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    dispute: str
    entry: str
    coup: str | None
    customer: str | None
    outcome: str | None
    note: str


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
        ProjectionTable(DisputeEntryRow, "dispute_rows", "dispute_entries"),
        ProjectionTable(CorrectionEntryRow, "correction_rows", "correction_entries"),
        ProjectionTable(AccessRow, "access_rows", "access_log"),
    )

    def handlers(self) -> dict[str, Handler]:
        return {
            dispute.DisputeOpened.topic: _dispute,
            dispute.NoteAdded.topic: _dispute,
            dispute.VideoReferenced.topic: _dispute,
            dispute.DisputeDecided.topic: _dispute,
            corrections.CorrectionRequested.topic: _correction,
            corrections.CorrectionApproved.topic: _correction,
            corrections.CorrectionRejected.topic: _correction,
            AccessRecorded.topic: _access,
        }


def _dispute(recorded: Recorded, event: Any) -> Iterator[DisputeEntryRow]:
    fields = vars(event)
    yield DisputeEntryRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        dispute=name_of(recorded),
        entry=short_topic(recorded),
        coup=fields.get("coup"),
        customer=fields.get("customer"),
        outcome=fields.get("outcome"),
        note=event.note,
    )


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
