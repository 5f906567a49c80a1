"""Reading many of the register's streams in one query. Every event's tag is checked."""

from collections.abc import Iterable
from datetime import date

from ...domain.accounts.account import Account
from ...domain.events import Recorded
from ...domain.exclusion.entries import Entry
from ...infrastructure.eventstore.rows import fetch_rows, row_statements
from ...infrastructure.postgres.database import Parameters
from ..context import Context

_SQL = row_statements(__file__)


def _events(context: Context, query: str, parameters: Parameters = ()) -> Iterable[Recorded]:
    with context.database.get_connection() as connection:
        rows = fetch_rows(connection, _SQL[query], parameters, prepare=False)
    return (context.store.mapper.to_domain_event(row) for row in rows)  # type: ignore[misc]


def entries(context: Context, names: Iterable[str] | None = None) -> dict[str, Entry]:
    """These entries, or all. A decision must first load the ExclusionRegister, for its version."""
    if names is None:
        events = _events(context, "entries")
    else:
        events = _events(context, "streams", ([Entry.stream_of(name) for name in names],))
    found: dict[str, Entry] = {}
    for recorded in events:
        name = recorded.stream.partition(":")[2]
        if name not in found:
            found[name] = Entry(name=name)
        found[name].fold(recorded)
    return {name: entry for name, entry in found.items() if entry.exists}


def ever_excluded(context: Context, customers: Iterable[str]) -> set[str]:
    streams = [Account.stream_of(customer) for customer in customers]
    return {name for (name,) in context.database.rows(_SQL["ever_excluded"], (streams,))}


def may_be_due(context: Context, today: date) -> set[str]:
    """The entries that have ever had a removal proposed, or a term that is over by today."""
    return {name for (name,) in context.database.rows(_SQL["may_be_due"], (today.isoformat(),))}


def waiting_matches(context: Context) -> list[Recorded]:
    """The event that found each match which is undecided, oldest first."""
    return list(_events(context, "waiting_matches"))


def streams(context: Context, names: Iterable[str]) -> Iterable[Recorded]:
    return _events(context, "streams", (list(names),))


def between(
    context: Context, stream: str, first: int, last: int, topics: list[str]
) -> Iterable[Recorded]:
    """A stream's events of these names, between two positions in the log."""
    return _events(context, "between", (stream, first, last, topics))
