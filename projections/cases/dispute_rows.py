"""The rows that a dispute's events become."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain.corrections import dispute
from ...domain.events import Recorded
from ..projection import Handler, ProjectionTable, name_of, short_topic


class DisputeEntryRow(NamedTuple):
    """A dispute's opening, a note, tie or claim on it, or its decision."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    dispute: str
    entry: str
    coup: str | None
    customer: str | None
    outcome: str | None
    note: str | None
    table_name: str | None
    happened: datetime | None
    claimed: int | None
    reply_days: int | None
    report_from: int | None
    explanation: str | None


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
        note=fields.get("note"),
        table_name=fields.get("table"),
        happened=fields.get("at"),
        claimed=fields.get("claimed"),
        reply_days=fields.get("reply_days"),
        report_from=fields.get("report_from"),
        explanation=fields.get("details"),
    )


TABLES = (ProjectionTable(DisputeEntryRow, "dispute_rows", "dispute_entries"),)
HANDLERS: dict[str, Handler] = {
    dispute.DisputeOpened.topic: _dispute,
    dispute.NoteAdded.topic: _dispute,
    dispute.VideoReferenced.topic: _dispute,
    dispute.CoupTied.topic: _dispute,
    dispute.CoupUntied.topic: _dispute,
    dispute.CustomerTied.topic: _dispute,
    dispute.CustomerUntied.topic: _dispute,
    dispute.AmountClaimed.topic: _dispute,
    dispute.RegulatorTold.topic: _dispute,
    dispute.DisputeDecided.topic: _dispute,
}
