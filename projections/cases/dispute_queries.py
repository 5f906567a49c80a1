"""Queries on disputes. A note is the hash of its text."""

from datetime import datetime
from typing import TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Dispute(TypedDict):
    """A dispute as it stands."""

    dispute: str
    coup: str | None
    coups: list[str]
    customer: str | None
    status: str
    opened: datetime
    opened_by: str
    decided: datetime | None
    decided_by: str | None
    event: int
    note: str
    table_name: str | None
    happened: datetime | None
    claimed: int | None
    reply_days: int | None
    report_from: int | None
    regulator_told: datetime | None
    explanation: str | None


class DisputeEntry(TypedDict):
    """One step in a dispute's file."""

    time: datetime
    actor: str
    entry: str
    note: str | None
    coup: str | None
    customer: str | None
    claimed: int | None


_DISPUTES = Query(_SQL["disputes"], Dispute)
_ENTRIES = Query(_SQL["entries"], DisputeEntry)


def disputes(database: Database, **filters: str | int | None) -> list[Dispute]:
    """Give ``cursor``, and a value or None for dispute, coup, customer, status and limit."""
    return _DISPUTES.fetch(database, **filters)


def dispute_entries(database: Database, dispute: str) -> list[DisputeEntry]:
    return _ENTRIES.fetch(database, dispute=dispute)
