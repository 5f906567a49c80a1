"""The rows that a dispute's events become."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain.corrections import dispute
from ...domain.events import Recorded
from ..projection import Handler, ProjectionTable, name_of, short_topic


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


TABLES = (ProjectionTable(DisputeEntryRow, "dispute_rows", "dispute_entries"),)
HANDLERS: dict[str, Handler] = {
    dispute.DisputeOpened.topic: _dispute,
    dispute.NoteAdded.topic: _dispute,
    dispute.VideoReferenced.topic: _dispute,
    dispute.DisputeDecided.topic: _dispute,
}
