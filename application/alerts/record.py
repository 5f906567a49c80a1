"""Reads one gaming day from the projections, and runs the detectors on it."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain

from ...domain.table.shoe_events import CardBurned
from ...domain.table.state import Table
from ...projections.coups import play
from ...projections.follower import Reach
from ...projections.ledger import queries as ledger
from ...projections.shoes import queries as shoes
from ..context import Context
from ..replay.dossier import expect
from .alert import Alert, Coup
from .both_sides import covering_both_sides
from .history import StoredHistory
from .late_bets import late_bets
from .little_play import Visit, little_play
from .over_days import patterns_over_days
from .shoes import Seen, Shoe, shoe_alerts
from .window import Window
from .wins import unlikely_wins

#: A large sum, in the venue's currency.
DEFAULT_THRESHOLD = "5000"
_ONE_DAY = timedelta(days=1)


def days_on_record(context: Context, first: date, last: date) -> Iterator[date]:
    while (day := ledger.next_active_day(context.database, first)) and day <= last:
        yield day
        first = day + _ONE_DAY


class GamingDay:
    """``large`` is the sum from which cash, or a pair's stakes, are worth a review."""

    def __init__(self, context: Context, reach: Reach, day: date, large: int) -> None:
        self._context, self._reach, self._day, self._large = context, reach, day, large
        self._database, self._position = context.database, reach.position
        self._history = StoredHistory(context, reach.position, day)

    def alerts(self) -> list[Alert]:
        money, coups = self._context.money, list(self._history.coups_on(self._day))
        began = self._context.calendar.start_of(self._day)
        found = chain(
            self._of_shoes(),
            covering_both_sides(coups, money, self._large),
            self._of_cash(coups),
            unlikely_wins(coups, money),
            late_bets(self._late(), coups),
            patterns_over_days(Window(self._day, began, coups, self._history), money, self._large),
        )
        return sorted(found, key=lambda alert: (alert.time, alert.kind, alert.explanation))

    def _late(self) -> dict[str, list[Coup]]:
        refused = defaultdict[str, list[Coup]](list)
        for row in play.late_bets(self._database, self._day, self._position):
            coup = Coup(row["coup"], row["table_name"], row["game"], row["time"])
            refused[row["customer"]].append(coup)
        return refused

    def _of_cash(self, coups: list[Coup]) -> Iterator[Alert]:
        money, large, open_day = self._context.money, self._large, self._reach.open_day
        is_over = open_day is not None and self._day < open_day
        visits = [
            Visit(
                row["customer"],
                row["time"],
                int(row["cash_in"]),
                int(row["withdrawn"]),
                frozenset((table, game) for table, game in row["places"] or ()),
            )
            for row in ledger.cash_visits(self._database, self._day, self._position, large)
            if is_over or row["has_left"] or 2 * row["withdrawn"] >= row["cash_in"]
        ]
        yield from little_play([v for v in visits if not v.left_money_in], coups, money, large)
        stayed = [visit for visit in visits if visit.left_money_in]
        if any(little_play(stayed, coups, money, large)):
            # Money paid in just before the cut-off is played on the next gaming day.
            both_days = chain(coups, self._history.coups_on(self._day + _ONE_DAY))
            yield from little_play(stayed, both_days, money, large)

    def _of_shoes(self) -> Iterator[Alert]:
        for row in shoes.physical_shoes(self._database, self._day, self._position):
            table, number = row["table_name"], row["shoe"]
            # Two back as well, because tables alternate two sets of cards.
            before = [(table, number - 1), (table, number - 2)]
            if row["reuses"]:
                name, _, reused = row["reuses"].partition("-")
                before.append((name, int(reused)))
            earlier = [shoe for one in dict.fromkeys(before) if (shoe := self._shoe(*one))]
            if shoe := self._shoe(table, number):
                yield from shoe_alerts(shoe, earlier)

    def _shoe(self, table: str, number: int) -> Shoe | None:
        """A physical shoe at the day's end. The cards of a coup still in play are left out."""
        made = shoes.find_shoe(self._database, table, number)
        if made is None or made["serial"] is None:
            return None
        ended = play.ended_in_shoe(self._database, table, number, self._position)
        if not ended:
            return None
        coups = [Coup(row["coup"], table, row["game"], row["time"]) for row in ended]
        taken = [
            (dealt["position"], dealt["card"], dealt["hand"], at)
            for at, row in enumerate(ended)
            for dealt in row["cards"]
        ]
        versions = [row["version"] for row in ended]
        for version, burn in self._burns(table, made):
            if burn.card:
                at = min(bisect(versions, version), len(ended) - 1)
                taken.append((burn.position, burn.card, None, at))
        seen, judged = dict[int, Seen](), 0
        for position, card, hand, at in taken:
            if ended[at]["gaming_day"] <= self._day:
                seen[position] = Seen(card, hand, coups[at])
            if ended[at]["gaming_day"] < self._day:
                judged = max(judged, position)
        cards = [seen.get(position) for position in range(1, max(seen, default=0) + 1)]
        return Shoe(f"{table}-{number}", made["decks"], cards, judged)

    def _burns(self, table: str, shoe: shoes.IndexedShoe) -> Iterator[tuple[int, CardBurned]]:
        stream = Table.stream_of(table)
        for version in shoes.burn_versions(self._database, stream, shoe, self._position):
            for recorded in self._context.aggregates.history(stream, version - 1, version):
                yield version, expect(recorded, CardBurned)
