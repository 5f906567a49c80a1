"""Queries on corrections and access. A note or reason is the hash of its text."""

from datetime import date, datetime
from typing import Any, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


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
_CORRECTIONS = Query(_SQL["corrections"], Correction)


def corrections(database: Database, **filters: str | int | None) -> list[Correction]:
    """Give ``cursor``, and a value or None for correction, subject, dispute, status and limit."""
    return _CORRECTIONS.fetch(database, **filters)


def adjustments_about(database: Database, coup: str) -> list[str]:
    """The approved adjustments that were asked for under a dispute about a coup."""
    return [name for (name,) in database.rows(_SQL["adjustments_about"], {"coup": coup})]


def subjects_with_undos(database: Database, among: list[str]) -> list[str]:
    """Those for which an undo has been asked."""
    return [name for (name,) in database.rows(_SQL["subjects_with_undos"], {"among": among})]
