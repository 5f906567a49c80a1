"""What stands in a stream's history where a quarantined row lies."""

from dataclasses import replace
from typing import Any

from ..events import Event, Recorded


class VersionSpent(Event):
    """A quarantined row lies here in the log, and counts for nothing.

    This event is never stored. It moves the aggregate from version ``after`` to ``version``.
    """

    topic = "quarantine.version_spent"

    after: int
    version: int

    def apply(self, aggregate: Any) -> None:
        if not aggregate.exists:
            aggregate.spent = self.version


def stand_in(quarantine: Recorded, stream: str) -> Recorded:
    """What takes the place of the row that this RowQuarantined set aside."""
    event: Any = quarantine.event
    spent = VersionSpent(after=event.after, version=event.version)
    return replace(
        quarantine, stream=stream, version=event.version, event=spent, position=event.event, tag=b""
    )
