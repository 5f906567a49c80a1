"""A table's events as those at the table could see them."""

from typing import Any

from ...domain.events import Recorded
from ...domain.games import presets
from ...domain.refusal import NotFound
from ...domain.table.state import Table
from ...domain.venue.spent import VersionSpent
from ..auth.privacy import PERSONAL, without_exclusions
from ..context import Context
from ..replies.tables import TableEvent

#: Only the fields named here are told, so a new one stays private until somebody has thought.
_MONEY = frozenset(
    "amount bank bank_after bank_before closing levy net stake stakes win".split()  # noqa: SIM905
)
_PLAIN = frozenset(
    """accepted acquired_by banker banker_seat because by_dealer by_lot call card cause choice code
    commitment coup customer dealer decks draws drew ended_by entry game hand impossible last_banker
    last_coup losers method number open_bank order position post preset results seat seed serial
    shoe spot staff standing supervisor tenure terms timers total totals verdict
    """.split()  # noqa: SIM905
)
_LISTS = frozenset({"bancos", "cards", "wagers"})


def events_after(
    context: Context, name: str, after: int, limit: int, customer: str | None
) -> list[TableEvent]:
    """A ``customer`` is told that another's private event happened, but not what it was."""
    stream = Table.stream_of(name.strip().upper())
    found = context.aggregates.versions(stream, max(0, after - 1), max(1, after + limit))
    # The event at ``after`` is read too, to tell a quiet table from a version that never was.
    events = list(found) if name.isprintable() else []
    if not events:
        with context.tables.current(name) as table:
            raise NotFound("unknown_version", f"table {table.name} is at version {table.version}")
    wanted = (recorded for recorded in events if after < recorded.version <= after + limit)
    return [_told(context, recorded, customer) for recorded in wanted]


def _told(context: Context, recorded: Recorded, customer: str | None) -> TableEvent:
    event: Any = recorded.event
    view: TableEvent = {
        "version": recorded.version,
        "time": context.local(recorded.time),
        "name": event.topic,
        "data": {},
    }
    is_anothers = customer and event.topic in PERSONAL and event.customer != customer
    if is_anothers or isinstance(event, VersionSpent):
        return view | {"name": "table.private"}
    data = _outward(context, event.model_dump(mode="json"))
    if "rules" in type(event).model_fields:
        data["rules"] = presets.outward(event.rules, context.money)
    view["data"] = without_exclusions(data) if customer else data
    return view


def _outward(context: Context, fields: dict[str, Any]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, value in fields.items():
        if name in _MONEY:
            data[name] = None if value is None else context.money.plain(value)
        elif name in _LISTS and isinstance(value, list):
            data[name] = [_outward(context, one) if isinstance(one, dict) else one for one in value]
        elif name in _PLAIN or name in _LISTS:
            data[name] = value
    return data
