"""Each event against its tag."""

from collections.abc import Iterable

from ....infrastructure.crypto.keys import MissingKey
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.records import Records, name_event
from .findings import Report
from .snapshot import DatedRow


def records_of(rows: Iterable[DatedRow], records: Records, report: Report) -> list[bytes]:
    """Each row's record, whether or not its tag is good."""
    found = []
    for row in rows:
        try:
            found.append(records.checked(row[:7]))
            continue
        except DamagedLog as error:
            report.damage(row[0], error.code, error.message)
        except MissingKey:
            if row[5] <= records.require_keys().current("tag"):
                raise  # A key that is merely lost is no finding.
            wrong = f"is tagged with key {row[5]}, which is not among this venue's keys"
            report.damage(row[0], "unknown_key", f"{name_event(*row[:4])} {wrong}")
        found.append(records.record(*row[1:5]))
    return found
