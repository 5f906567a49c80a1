"""A table as it was, from the coup opening before, so that its earlier play is not read."""

from datetime import datetime

from ...domain.table.coup_events import CoupOpened
from ...domain.table.floor_events import TimersSet
from ...domain.table.state import Table
from ...infrastructure.eventstore.recorder import NO_LIMIT
from ...projections.coups import queries as index
from ..context import Context
from ..replay.resuming import table_before

#: Small, so that little is read beyond the wanted time.
_PAGE = 50


def past_table(context: Context, name: str, at: datetime | None, version: int | None) -> Table:
    """At a time, or else at a version. Before its first event it is at version 0."""
    return _as_of(context, name, at) if at else _at_version(context, name, version or 0)


def _as_of(context: Context, name: str, time: datetime) -> Table:
    table = _before_opening(context, name, time) or Table(name=name)
    for recorded in context.aggregates.versions(table.stream, table.version, page_size=_PAGE):
        if recorded.time > time:
            break
        table.fold(recorded)
    return table


def _at_version(context: Context, name: str, version: int) -> Table:
    table = _before_opening(context, name, max(0, min(version, NO_LIMIT)))
    if table is None:
        return context.aggregates.load(Table, name, version)
    return context.aggregates.advance(table, version)


def _before_opening(context: Context, name: str, moment: datetime | int) -> Table | None:
    """The index only says where to look. The state comes from events, which are authenticated."""
    aggregates, stream = context.aggregates, Table.stream_of(name)
    version = index.last_opening(context.database, name, moment)
    opening = next(aggregates.history(stream, version - 1, version), None) if version else None
    if opening is None or not isinstance(opening.event, CoupOpened):
        return None
    if isinstance(moment, datetime) and opening.time > moment:
        return None
    table = table_before(opening, aggregates.event)
    if changed := index.timers_changed(context.database, name, opening.version):
        event = aggregates.event(stream, changed).event
        table.timers = event.timers if isinstance(event, TimersSet) else None
    return table
