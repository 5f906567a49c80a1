"""Queries on disputes, corrections and access. A note or reason is the hash of its text."""

from datetime import date, datetime
from typing import Any, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Dispute(TypedDict):
    """A dispute as it stands."""

    dispute: str
    coup: str
    customer: str | None
    status: str
    opened: datetime
    opened_by: str
    decided: datetime | None
    decided_by: str | None
    event: int
    note: str


class DisputeEntry(TypedDict):
    """One step in a dispute's file."""

    time: datetime
    actor: str
    entry: str
    note: str


class Correction(TypedDict):
    """A correction that was asked for, as it stands."""

    correction: str
    subject: str
    action: str
    status: str
    dispute: str | None
    reverses: str | None
    cards: str | None
    changes: list[dict[str, Any]]
    reason: str | None
    requested: datetime
    requested_by: str
    decided: datetime | None
    gaming_day: date | None
    decided_by: str | None
    rejection: str | None
    event: int
    decided_event: int | None


class Void(TypedDict):
    """A decided correction, or a coup voided while it was open."""

    event: int
    time: datetime
    gaming_day: date
    action: str
    status: str
    correction: str | None
    table: str | None
    coup: str | None
    reverses: str | None
    dispute: str | None
    requested_by: str
    decided_by: str | None
    reason: str | None
    changes: list[dict[str, Any]]


class Access(TypedDict):
    """A sign-in, denial, look-up or export."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    activity: str
    subject: str
    login: str | None


voids = Query(_SQL["voids"], Void)
access = Query(_SQL["access"], Access)
_DISPUTES = Query(_SQL["disputes"], Dispute)
_ENTRIES = Query(_SQL["entries"], DisputeEntry)
_CORRECTIONS = Query(_SQL["corrections"], Correction)


def disputes(database: Database, **filters: str | int | None) -> list[Dispute]:
    """Give ``cursor``, and a value or None for dispute, coup, status and limit."""
    return _DISPUTES.fetch(database, **filters)


def dispute_entries(database: Database, dispute: str) -> list[DisputeEntry]:
    return _ENTRIES.fetch(database, dispute=dispute)


def corrections(database: Database, **filters: str | int | None) -> list[Correction]:
    """Give ``cursor``, and a value or None for correction, subject, dispute, status and limit."""
    return _CORRECTIONS.fetch(database, **filters)
