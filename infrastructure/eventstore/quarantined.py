"""The rows of the log that have been set aside."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ...domain.events import Recorded
from ...domain.venue.quarantine import RowQuarantined
from ...domain.venue.spent import stand_in
from ..crypto.keys import MissingKey
from ..crypto.merkle import leaf_hash
from ..errors import DamagedLog
from .records import Records
from .rows import Row


class QuarantinedRows:
    """``fetch`` gives the rows of every quarantine stream."""

    def __init__(self, records: Records, fetch: Callable[[], Iterable[Row]]) -> None:
        self._records, self._fetch = records, fetch
        #: Each RowQuarantined, by the position and leaf hash of the row that it names.
        self.orders: dict[tuple[int, str], Recorded] = {}

    def refresh(self) -> None:
        orders = {}
        for row in self._fetch():
            # One that is forged itself sets nothing aside.
            with suppress(DamagedLog, MissingKey):
                recorded = self._records.read(row)
                if isinstance(order := recorded.event, RowQuarantined):
                    orders[order.event, order.leaf] = recorded
        self.orders = orders

    def stand_in_for(self, row: Row) -> Recorded | None:
        """What takes the row's place, if it was quarantined when last refreshed."""
        if not self.orders:
            return None
        order = self.orders.get((row.id, leaf_hash(self._records.record_of(row)).hex()))
        return order and stand_in(order, row.originator_id)

    def excuse(self, row: Row) -> Recorded | None:
        """Call it for a row whose tag is bad: the same, as the log is now."""
        self.refresh()
        return self.stand_in_for(row)
