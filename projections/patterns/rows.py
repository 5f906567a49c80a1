"""Writes a gaming day's sums at the first transfer or ended coup of a later day."""

from collections.abc import Iterable, Sequence
from datetime import date

from ...domain.events import Event, Posting, Recorded
from ...domain.registry import EVENTS
from ...domain.table.coup_events import CoupEnded, CoupOpened, CoupSettled
from ...infrastructure.postgres.database import Connection
from ...infrastructure.postgres.sql import statements
from ..projection import Handler, Projection, ProjectionTable, Row, name_of
from .stakes import Stake
from .sums import DayPairRow, DayPlayRow, DayResultRow, DaySums

_SQL = statements(__file__)


class Patterns(Projection):
    name = "patterns"
    tables = (
        ProjectionTable(DayPlayRow, "day_play_rows", "day_play", "event, customer"),
        ProjectionTable(
            DayResultRow, "day_result_rows", "day_results", "event, customer, role, other"
        ),
        ProjectionTable(DayPairRow, "day_pair_rows", "day_pairs", "event, customer, other"),
    )

    def __init__(self) -> None:
        #: The gaming day of the latest transfer or ended coup, and its sums so far.
        self._day: date | None = None
        self._sums = DaySums()
        #: The banker and the dealer of each coup that is open.
        self._open: dict[str, tuple[str, str | None]] = {}
        self._has_resumed = False

    def handlers(self) -> dict[str, Handler]:
        return {
            **{name: self._turn for name, kind in EVENTS.items() if issubclass(kind, Posting)},
            **{name: self._ended for name, kind in EVENTS.items() if issubclass(kind, CoupEnded)},
            CoupOpened.topic: self._opened,
        }

    def recall(self, connection: Connection, events: Sequence[Recorded]) -> None:
        """Most batches stay within one day and write nothing, so they need no earlier sums."""
        [(position,)] = connection.execute(_SQL["position"])
        events = [one for one in events if one.position > position]
        self._begin(connection, position)
        if any(
            isinstance(one.event, Posting | CoupEnded) and one.day != self._day for one in events
        ):
            self._fetch_sums(connection, position)
            self._fetch_open(connection, events, position)

    def resume(self, connection: Connection, events: Sequence[Recorded], position: int) -> None:
        if not self._has_resumed:
            self._has_resumed = True
            self._begin(connection, position)
            self._fetch_sums(connection, position)
        self._fetch_open(connection, events, position)

    def _begin(self, connection: Connection, position: int) -> None:
        [(self._day,)] = connection.execute(_SQL["latest_day"], {"position": position})
        self._sums, self._open = DaySums(), {}

    def _fetch_sums(self, connection: Connection, position: int) -> None:
        given = {"day": self._day, "position": position}
        for coup, table, banker, dealer, stakes in connection.execute(_SQL["coups"], given):
            self._sums.add(coup, table, banker, dealer, [Stake(*one) for one in stakes or ()])

    def _fetch_open(
        self, connection: Connection, events: Sequence[Recorded], position: int
    ) -> None:
        settled = {one.event.coup for one in events if isinstance(one.event, CoupSettled)}
        opened = {one.event.coup for one in events if isinstance(one.event, CoupOpened)}
        if earlier := settled - opened - self._open.keys():
            given = {"coups": list(earlier), "position": position}
            for coup, banker, dealer in connection.execute(_SQL["openings"], given, prepare=False):
                self._open[coup] = banker, dealer

    def _opened(self, recorded: Recorded, event: CoupOpened) -> Iterable[Row]:
        self._open[event.coup] = event.banker, event.dealer
        return ()

    def _turn(self, recorded: Recorded, event: Event) -> Iterable[Row]:
        """The sums of the day before, if this event is the first of a new one."""
        if recorded.day == self._day:
            return ()
        rows = list(self._sums.rows(recorded.position, self._day)) if self._day else []
        self._day, self._sums = recorded.day, DaySums()
        return rows

    def _ended(self, recorded: Recorded, event: CoupEnded) -> Iterable[Row]:
        rows = self._turn(recorded, event)
        opening = self._open.pop(event.coup, None)
        if opening and isinstance(event, CoupSettled):
            stakes = [Stake(one.customer, one.spot, one.stake, one.net) for one in event.wagers]
            self._sums.add(event.coup, name_of(recorded), *opening, stakes)
        return rows
