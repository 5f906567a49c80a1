"""Finding days' closings and closing states. Each is read from the log, never from a projection."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import count
from typing import NamedTuple

from ...domain.days.closing_state import ClosingState, digest_of
from ...domain.days.day import DayEnded, GamingDay
from ...infrastructure.crypto.keys import MissingKey
from ...infrastructure.errors import DamagedLog
from ...infrastructure.eventstore.quarantined import QuarantinedRows
from ...infrastructure.eventstore.recorder import read_quarantines
from ...infrastructure.eventstore.records import Records
from ...infrastructure.eventstore.rows import Row, fetch_rows, row_statements
from ...infrastructure.postgres.database import Connection

_SQL = row_statements(__file__)


class Closing(NamedTuple):
    ended: DayEnded
    #: The event that records it, which belongs to a later day.
    row: Row


@dataclass
class Run:
    """The events of a gaming day that has not been ended."""

    day: date
    events: int
    first_event: int
    last_event: int


class Closings:
    def __init__(self, connection: Connection, records: Records) -> None:
        self._connection, self._records = connection, records
        self._quarantined = QuarantinedRows(records, partial(read_quarantines, connection))
        self._quarantined.refresh()

    def between(self, first: date = date.min, last: date = date.max) -> list[Closing]:
        given = {"first": first, "last": last}
        return list(self._sound(fetch_rows(self._connection, _SQL["closings"], given)))

    def latest(self, last: date = date.max) -> Closing | None:
        """That of the last day that has been ended, up to ``last``."""
        for offset in count():
            given = {"last": last, "limit": 1, "offset": offset}
            rows = fetch_rows(self._connection, _SQL["latest_closings"], given, prepare=False)
            if not rows:
                break
            for closing in self._sound(rows):
                return closing
        return None

    def _sound(self, rows: Iterable[Row]) -> Iterator[Closing]:
        """A forged or unreadable closing is passed over here. verify reports it where it lies."""
        for row in rows:
            with suppress(DamagedLog, MissingKey):
                ended = self._records.read(row).event
                if (
                    isinstance(ended, DayEnded)
                    and row.originator_id == GamingDay.stream_of(str(ended.day))
                    and not self._quarantined.stand_in_for(row)
                ):
                    yield Closing(ended, row)

    def has_state(self, ended: DayEnded) -> bool:
        return self._encoded_state(ended) is not None

    def state(self, ended: DayEnded | None) -> ClosingState:
        """With no closing, the state before the venue's first event."""
        if ended is None:
            return ClosingState()
        if encoded := self._encoded_state(ended):
            with suppress(LookupError, TypeError, ValueError, AttributeError):
                return ClosingState.decode(encoded)
        raise DamagedLog(
            "closing_state_lost",
            f"the stored closing state of {ended.day} is missing or altered; "
            "`croupier rebuild` works it out again",
        )

    def _encoded_state(self, ended: DayEnded) -> bytes | None:
        rows = self._connection.execute(_SQL["state"], (ended.state,), binary=True)
        return next((state for (state,) in rows if digest_of(state) == ended.state), None)

    def keep_state(self, state: ClosingState) -> str:
        """Store a copy, and return its hash."""
        encoded = state.encode()
        self._connection.execute(_SQL["keep_state"], (digest := digest_of(encoded), encoded))
        return digest

    def runs_after(self, ended: DayEnded | None) -> list[Run]:
        """The days that have events after a closing. A quarantined row joins the event before."""
        after = ended.last_event if ended else 0
        set_aside = sorted(position for position, _ in self._quarantined.orders if position > after)
        found = self._connection.execute(_SQL["runs"], {"after": after, "quarantined": set_aside})
        runs = [Run(*run) for run in found]
        for position in set_aside:
            for run in [run for run in runs if run.first_event < position][-1:]:
                run.events, run.last_event = run.events + 1, max(run.last_event, position)
        return runs
