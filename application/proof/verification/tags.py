"""Each event against its tag, and each quarantine against the row that it sets aside."""

from collections.abc import Iterable

from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.quarantined import QuarantinedRows
from ....infrastructure.eventstore.records import Records, UnknownKeyTag
from ....infrastructure.eventstore.rows import Row
from .findings import Report
from .stretch import Stretch


class Tags:
    def __init__(
        self, records: Records, quarantined: QuarantinedRows, stretch: Stretch, report: Report
    ) -> None:
        self._records, self._quarantined, self._report = records, quarantined, report
        #: Quarantines whose row has not been met, by that row's position.
        self._unmet = {
            position: order
            for (position, _), order in quarantined.orders.items()
            if stretch.holds(position)
        }

    def check(self, rows: Iterable[Row]) -> list[bytes]:
        """Returns each row's record, whether or not its tag is good."""
        records, found = self._records, []
        for row in rows:
            try:
                if row.id in self._unmet and self._quarantined.stand_in_for(row):
                    self._list(row)
                else:
                    found.append(records.checked(row))
                    continue
            except DamagedLog as error:
                code = "unknown_key" if isinstance(error, UnknownKeyTag) else error.code
                self._report.damage(row.id, code, error.message)
            found.append(records.record_of(row))
        return found

    def _list(self, row: Row) -> None:
        order = self._unmet.pop(row.id)
        said = f"{row} was set aside by {order.actor} on {order.day}, in event {order.position}"
        if self._records.keys and self._records.has_good_tag(row):
            self._report.findings.add(row.id, "bad_quarantine", f"{said}, but its tag is good")
        else:
            self._report.notes.add(row.id, "quarantined", f"{said}, and counts for nothing")

    def finish(self) -> None:
        for position, order in self._unmet.items():
            wrong = f"the row that it set aside, at {position}, has been changed or removed"
            self._report.findings.at(order, "bad_quarantine", wrong)
