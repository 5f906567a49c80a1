"""Each event against its tag."""

from collections.abc import Iterable

from ....infrastructure.crypto.keys import MissingKey
from ....infrastructure.errors import DamagedLog
from ....infrastructure.eventstore.records import Records
from ....infrastructure.eventstore.rows import Row
from .findings import Report


def records_of(rows: Iterable[Row], records: Records, report: Report) -> list[bytes]:
    """Each row's record, whether or not its tag is good."""
    found = []
    for row in rows:
        try:
            found.append(records.checked(row))
            continue
        except DamagedLog as error:
            report.damage(row.id, error.code, error.message)
        except MissingKey:
            if row.key_id <= records.require_keys().current("tag"):
                raise  # The key once existed and its file is missing: that is no fault in the log.
            wrong = f"is tagged with key {row.key_id}, which is not among this venue's keys"
            report.damage(row.id, "unknown_key", f"{row} {wrong}")
        found.append(records.record_of(row))
    return found
