"""Disputes, corrections, and the record of access."""

from pydantic_core import to_json

from ...domain.corrections import dispute
from ...domain.corrections import events as corrections
from ...domain.events import Recorded
from ...domain.venue.access import AccessRecorded
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp

DISPUTES = Sheet("dispute_rows", "dispute_entries")
CORRECTIONS = Sheet("correction_rows", "correction_entries")
ACCESS = Sheet("access_rows", "access_log")


class Cases(Projection):
    name = "cases"
    sheets = (DISPUTES, CORRECTIONS, ACCESS)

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


def _line(recorded: Recorded, *values: str | None) -> str:
    """When and by whom, and then the values."""
    rest = "\t".join(value or NULL for value in values)
    return (
        f"{recorded.position}\t{stamp(recorded.time)}\t{recorded.day}\t{recorded.actor}\t{rest}\n"
    )


def _entry(recorded: Recorded, *fields: str) -> list[str | None]:
    """The stream's name, the event's short name, and those of the fields that the event has."""
    names = [recorded.stream.partition(":")[2], recorded.event.topic.partition(".")[2]]
    return [*names, *(getattr(recorded.event, field, None) for field in fields)]


def _dispute(recorded: Recorded, event: object, rows: Rows) -> None:
    rows[DISPUTES].append(_line(recorded, *_entry(recorded, "coup", "customer", "outcome", "note")))


def _correction(recorded: Recorded, event: object, rows: Rows) -> None:
    fields = _entry(recorded, "correction", "action", "dispute", "reverses", "reason")
    asked = isinstance(event, corrections.CorrectionRequested) and event
    details = (to_json(asked.changes).decode(), " ".join(asked.cards)) if asked else (None, None)
    rows[CORRECTIONS].append(_line(recorded, *fields, *details))


def _access(recorded: Recorded, event: AccessRecorded, rows: Rows) -> None:
    rows[ACCESS].append(_line(recorded, event.activity, event.subject, event.login))
