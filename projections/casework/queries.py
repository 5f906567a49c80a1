"""The coups, transfers and play of a case's people."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, TypedDict

from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class Transfer(TypedDict):
    transfer: str
    time: datetime
    gaming_day: date
    kind: str
    debit_account: str
    credit_account: str
    amount: int
    table_name: str | None
    customer: str | None
    reference: str | None


class Movement(Transfer):
    is_reversed: bool


class Play(TypedDict):
    """One person's settled coups at one table on one gaming day."""

    gaming_day: date
    table_name: str
    game: str
    person: str
    role: Literal["bettor", "banker"]
    coups: int
    staked: Decimal
    at_risk: Decimal
    net: Decimal


class IdentifiedGuest(TypedDict):
    guest: str
    customer: str


#: Each of these three also takes ``people``, a list of ids.
guests_of = Query(_SQL["guests_of"], IdentifiedGuest)
play = Query(_SQL["play"], Play)
#: Also takes ``kinds``, a list of kinds of transfer.
movements = Query(_SQL["movements"], Movement)


def days_of_coups(database: Database, names: Sequence[str]) -> dict[str, date]:
    rows = database.dicts(_SQL["coups"], {"names": list(names)})
    return {row["name"]: row["gaming_day"] for row in rows}


def days_of_transfers(database: Database, names: Sequence[str]) -> dict[str, date]:
    at_cage = [name for name in names if name.startswith("cage.")]
    parameters = {
        "at_cage": at_cage,
        "people": [name.split(".")[1] for name in at_cage],
        "others": [name for name in names if name not in at_cage],
    }
    return {row["name"]: row["gaming_day"] for row in database.dicts(_SQL["transfers"], parameters)}


def transfers_on(database: Database, days: dict[str, date]) -> list[Transfer]:
    """The transfers with these ids, each of which is given with its gaming day."""
    query = Query(_SQL["transfers_on"], Transfer)
    return query.fetch(database, names=list(days), days=list(set(days.values())))


def restated_days(database: Database, through: date, position: int) -> list[date]:
    """Days up to ``through`` with a transfer that was reversed, or whose guest was identified.

    Only reversals and identifications after ``position`` count, and so does undoing either.
    """
    rows = database.dicts(_SQL["restated_days"], {"through": through, "position": position})
    return [row["gaming_day"] for row in rows]
