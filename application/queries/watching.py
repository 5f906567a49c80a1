"""Noticing which tables have changed, with one query for them all."""

from ...domain.table.floor_events import TimersSet
from ...infrastructure.postgres.sql import statements
from ..context import Context

_SQL = statements(__file__)


class TableWatch:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._after: int | None = None

    def changed(self) -> dict[str, bool]:
        """Tables that changed since the last call, and whether their timers may have.

        The first call gives every table, as does one after a failure or a restore.
        """
        after, self._after = self._after, None
        head = self._context.store.recorder.head()
        if after is None or head < after:
            found = dict.fromkeys(self._context.tables.names(), True)
        elif head > after:
            given = (TimersSet.topic, after, head)
            rows = self._context.database.dicts(_SQL["changed"], given)
            found = {row["name"]: row["timed"] for row in rows}
        else:
            found = {}
        self._after = head
        return found
