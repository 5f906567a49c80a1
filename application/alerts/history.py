"""Reads coups, and a window's sums, from the projections."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta

from ...domain.table.floor_events import RulesChanged
from ...domain.table.state import Table
from ...projections.coups.play import StakedCoup, named_coups, staked_coups
from ...projections.mispays.queries import Mispay, mispays
from ...projections.patterns import queries
from ...projections.patterns.stakes import Stake
from ...projections.patterns.sums import Result, ResultKey
from ...projections.query import Scope
from ..context import Context
from ..replay.dossier import expect
from .alert import Coup
from .paytable import Paytable, paytable_of
from .window import first_day_of


class StoredHistory:
    """The History of the window that ends on ``day``, from the log up to ``position``."""

    def __init__(self, context: Context, position: int, day: date) -> None:
        self._context, self._database, self._position = context, context.database, position
        self._whole = Scope(position, first_day_of(day), day)
        self._earlier = replace(self._whole, last_day=day - timedelta(days=1))
        self._paytables: dict[tuple[str, int], Paytable | None] = {}

    def play(self, customers: Collection[str]) -> Iterable[queries.PersonsDay]:
        return queries.play(self._database, self._earlier, customers=list(customers))

    def results(self, customers: Collection[str]) -> Iterator[tuple[ResultKey, Result]]:
        for row in queries.results(self._database, self._earlier, customers=list(customers)):
            sums = (row["coups"], row["staked"], row["net"], row["squares"])
            yield (row["customer"], row["role"], row["other"]), Result(*map(int, sums))

    def pairs(self, customers: Collection[str]) -> Counter[tuple[str, str]]:
        rows = queries.pairs(self._database, self._earlier, customers=list(customers))
        return Counter({(row["customer"], row["other"]): int(row["opposed"]) for row in rows})

    def payments(self, first: date, customers: Collection[str] | None) -> Iterable[queries.Payment]:
        scope = replace(self._whole, first_day=first)
        named = None if customers is None else list(customers)
        return queries.payments(self._database, scope, customers=named)

    def mispays(self, first: date) -> Iterable[Mispay]:
        return mispays(self._database, replace(self._whole, first_day=first))

    def coups(self, ids: Collection[str]) -> list[Coup]:
        return list(self._coups(named_coups(self._database, list(ids), self._position)))

    def coups_on(self, day: date) -> Iterator[Coup]:
        return self._coups(staked_coups(self._database, day, self._position))

    def _coups(self, rows: list[StakedCoup]) -> Iterator[Coup]:
        for row in rows:
            table, stakes = row["table_name"], [Stake(*stake) for stake in row["stakes"]]
            # Each list is dropped once it is copied, so that a busy day is not in memory twice.
            row["stakes"].clear()
            yield Coup(
                id=row["coup"],
                table=table,
                game=row["game"],
                time=row["time"],
                banker=row["banker"],
                stakes=stakes,
                paytable=self._paytable(table, row["rules_version"]),
                dealer=row["dealer"],
                day=row["gaming_day"],
            )

    def _paytable(self, table: str, version: int) -> Paytable | None:
        if (table, version) not in self._paytables:
            recorded = self._context.aggregates.event(Table.stream_of(table), version)
            rules = expect(recorded, RulesChanged).rules
            self._paytables[table, version] = paytable_of(rules)
        return self._paytables[table, version]
