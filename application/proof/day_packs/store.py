"""The proved events of some day packs, in a temporary SQLite file so that memory stays small."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date

from ....domain.days.closing_state import ClosingState, digest_of
from ....domain.days.day import DayEnded
from ....domain.days.figures import Figures
from ....domain.events import Recorded
from ....domain.venue.quarantine import RowQuarantined
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.bodies import decode
from ....infrastructure.eventstore.quarantined import QuarantinedRows
from ....infrastructure.eventstore.recorder import NO_LIMIT
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row, make_row
from ....infrastructure.postgres.sql import statements
from . import layout
from .pack_file import PackFile

_SQL = {name: text.decode() for name, text in statements(__file__).items()}


class PackStore:
    """``add`` each pack, and then call ``finish`` before reading."""

    def __init__(self, venue_id: str) -> None:
        # With no name, SQLite makes a private file and removes it when it is closed.
        self._database = sqlite3.connect("")
        self._database.executescript(_SQL["create"])
        self.quarantined = QuarantinedRows(
            Records(venue_id, None),
            lambda: self._rows("named", "quarantine:", "quarantine;", RowQuarantined.topic, b""),
        )

    def close(self) -> None:
        self._database.close()

    def add(self, pack: PackFile, kept_size: int, read: Callable[[int], None]) -> None:
        copies = (line.removesuffix(b"\n") for line in pack.lines(layout.COPIES))
        self._database.executemany(_SQL["add_copy"], ((digest_of(it), it) for it in copies))
        try:
            self._database.executemany(_SQL["add_event"], pack.leaves(kept_size, read))
        except sqlite3.IntegrityError:
            wrong = "it and an earlier day's pack have different events in one place of the log"
            raise pack.fault("history_rewritten", wrong) from None

    def finish(self) -> None:
        self._database.executescript(_SQL["index"])
        for stream, version, position in self._database.execute(_SQL["repeated"]):
            wrong = f"event {position} is version {version} of {stream[:60]}, and so is another"
            raise DamagedLog("out_of_order", wrong)
        for (position,) in self._database.execute(_SQL["out_of_order"]):
            raise DamagedLog("history_rewritten", f"the packs put event {position} in two places")
        self.quarantined.refresh()

    def _rows(self, query: str, *given: object, day: date | None = None) -> Iterator[Row]:
        return (make_row((*row, day)) for row in self._database.execute(_SQL[query], given))

    def _value(self, query: str, given: object) -> int:
        return next((int(found) for (found,) in self._database.execute(_SQL[query], (given,))), 0)

    def last_position(self, size: int) -> int:
        """That of the last event at hand among the first ``size`` leaves, or 0."""
        return self._value("last_position", size)

    def leaf_of(self, position: int) -> int:
        return self._value("leaf", position)

    def leaves(self, first: int, end: int, day: date | None = None) -> Iterator[Row]:
        return self._rows("leaves", first, end, day=day)

    def read(self, row: Row) -> Recorded:
        return self.quarantined.stand_in_for(row) or decode(row)

    def versions(self, stream: str, first: int = 1, last: int = NO_LIMIT) -> Iterator[Row]:
        """Those at hand, which may have holes."""
        return self._rows("versions", stream, min(first, NO_LIMIT), min(last, NO_LIMIT))

    def named(self, stream: str, topic: str, holding: str = "") -> Iterator[Recorded]:
        """A stream's events of a name whose body holds a text."""
        for row in self._rows("named", stream, stream, topic, holding.encode()):
            if not self.quarantined.stand_in_for(row):
                yield decode(row)

    def next_version(self, stream: str, version: int) -> int:
        """The first from this one on that no quarantine has spent."""
        spent = (vars(order.event) for order in self.quarantined.orders.values())
        for order in sorted(spent, key=lambda order: int(order["version"])):
            if order["stream"] == stream and order["after"] < version <= order["version"]:
                version = order["version"] + 1
        return version

    def _copy(self, digest: str) -> bytes | None:
        return next((copy for (copy,) in self._database.execute(_SQL["copy"], (digest,))), None)

    def has(self, digest: str) -> bool:
        return self._copy(digest) is not None

    def figures(self, digest: str) -> Figures:
        return Figures.model_validate_json(self._copy(digest) or b"")

    def has_state(self, ended: DayEnded) -> bool:
        return self.has(ended.state)

    def state(self, ended: DayEnded | None) -> ClosingState:
        if ended is None:
            return ClosingState()
        with suppress(LookupError, TypeError, ValueError, AttributeError):
            return ClosingState.decode(self._copy(ended.state) or b"")
        wrong = f"the closing state of {ended.day} is missing, or is not the one in its closing"
        raise DamagedLog("wrong_closing", wrong)
