"""Queries on the play of one gaming day, or of one shoe."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypedDict

from ...domain.table.rules import Spot
from ...infrastructure.postgres.database import Database
from ..query import Query, statements_of

_SQL = statements_of(__file__)


class StakedCoup(TypedDict):
    """A settled coup that had stakes. Each stake is its customer, spot, amount and net."""

    coup: str
    table_name: str
    game: str
    time: datetime
    gaming_day: date
    banker: str
    dealer: str | None
    rules_version: int
    stakes: list[list[Any]]


class LateBet(TypedDict):
    """A customer's first bet on a coup that was refused because betting had closed."""

    customer: str
    coup: str
    table_name: str
    game: str
    time: datetime


class SpotStakes(TypedDict):
    """All that was staked on one spot of a table, under one version of its rules."""

    table_name: str
    rules_version: int
    spot: Spot
    stakes: Decimal


class EndedCoup(TypedDict):
    """An ended coup's cards, and the version of its last event."""

    coup: str
    game: str
    time: datetime
    gaming_day: date
    version: int
    cards: list[dict[str, Any]]


class ShoeCoup(TypedDict):
    """A coup as it was first played. An open one has no cards yet."""

    coup: str
    number: int
    time: datetime
    game: str
    status: str
    cards: list[dict[str, Any]] | None
    totals: dict[str, Any] | None
    results: dict[str, Any] | None


_STAKED_COUPS = Query(_SQL["staked"] + b"\n" + _SQL["staked_coups"], StakedCoup)
_NAMED_COUPS = Query(_SQL["staked"] + b"\n" + _SQL["named_coups"], StakedCoup)
_LATE_BETS = Query(_SQL["late_bets"], LateBet)
_STAKES_BY_SPOT = Query(_SQL["stakes_by_spot"], SpotStakes)
_ENDED_IN_SHOE = Query(_SQL["ended_in_shoe"], EndedCoup)
_COUPS_OF_SHOE = Query(_SQL["coups_of_shoe"], ShoeCoup)


def staked_coups(database: Database, day: date, position: int) -> list[StakedCoup]:
    return _STAKED_COUPS.fetch(database, day=day, position=position)


def named_coups(database: Database, coups: list[str], position: int) -> list[StakedCoup]:
    return _NAMED_COUPS.fetch(database, coups=coups, position=position)


def late_bets(database: Database, day: date, position: int) -> list[LateBet]:
    return _LATE_BETS.fetch(database, day=day, position=position)


def stakes_by_spot(
    database: Database, day: date, position: int, table: str | None
) -> list[SpotStakes]:
    return _STAKES_BY_SPOT.fetch(database, day=day, position=position, table=table)


def ended_in_shoe(database: Database, table: str, shoe: int, position: int) -> list[EndedCoup]:
    return _ENDED_IN_SHOE.fetch(database, table=table, shoe=shoe, position=position)


def coups_of_shoe(database: Database, table: str, shoe: int) -> list[ShoeCoup]:
    return _COUPS_OF_SHOE.fetch(database, table=table, shoe=shoe)
