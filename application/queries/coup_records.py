"""Finding coups, as the records that docs/guides/reading.md describes."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Any

from ...domain.accounts.account import Account, TableJoined, TableLeft
from ...domain.corrections.events import Corrections
from ...domain.ledger import is_guest
from ...domain.money import Currency
from ...projections.cash.queries import steps_of
from ...projections.coups import queries as coup_queries
from ..context import Context
from ..replay.record import outward_wager, standing_view
from ..replay.story import replay_record
from ..replies.coups import CoupRecord
from .filters import CoupFilters, read_time


def find_coups(context: Context, filters: CoupFilters) -> Iterator[CoupRecord]:
    amount = filters.amount and context.money.parse(filters.amount.removeprefix("-"))
    context.follower.catch_up()
    instants = _instants(context, filters)
    wanted = filters.model_dump() | {
        "amount": amount,
        "instants": instants,
        "visits": json.dumps(_visits(context, filters.customer)) if filters.customer else None,
        "margin": timedelta(minutes=filters.margin),
        # A time of day has been looked for on each day already, and its margin may cross a cut-off.
        "first_day": filters.first_day if filters.has_period and not _is_clock(filters) else None,
        "last_day": filters.last_day,
        "before" if filters.newest_first else "after": filters.cursor,
    }
    rows = coup_queries.search(context.database, wanted, newest_first=filters.newest_first)
    return (_record(context, row) for row in rows)


def _visits(context: Context, customer: str) -> list[dict[str, object]]:
    """Each stay at a table, with the positions in the log at which it began and ended."""
    visits: list[dict[str, object]] = []
    latest: dict[str, dict[str, object]] = {}
    for table, has_come, position in _comings_and_goings(context, customer):
        if has_come and table not in latest:
            latest[table] = {"table_name": table, "came": position}
            visits.append(latest[table])
        elif not has_come and table in latest:
            latest.pop(table)["went"] = position
    return visits


def _comings_and_goings(context: Context, customer: str) -> Iterator[tuple[str, bool, int]]:
    if is_guest(customer):
        for step in steps_of(context.database, customer):
            if table := step["table_name"]:
                yield table, step["step"] == "joined", step["event"]
        return
    for recorded in context.aggregates.history(Account.stream_of(customer)):
        if isinstance(event := recorded.event, TableJoined | TableLeft):
            yield event.table, isinstance(event, TableJoined), recorded.position


def _is_clock(filters: CoupFilters) -> bool:
    return filters.at is not None and not isinstance(read_time(filters.at), datetime)


def _instants(context: Context, filters: CoupFilters) -> list[datetime] | None:
    """Every instant that ``at`` can mean: on each day, and twice where the clocks went back."""
    if filters.at is None:
        return None
    moment = read_time(filters.at)
    if isinstance(moment, datetime):
        return [moment] if moment.tzinfo else context.calendar.instants(moment)
    played = coup_queries.days_of_play(context.database)
    if played is None:
        return []
    one_day = timedelta(days=1)
    first = max(played[0] - one_day, filters.first_day)
    last = min(played[1] + one_day, filters.last_day)
    days = (first + one_day * offset for offset in range((last - first).days + 1))
    return [instant for day in days for instant in context.calendar.instants_in(day, moment)]


def _record(context: Context, row: Mapping[str, Any]) -> CoupRecord:
    if row["last_event"] is None:
        return replay_record(context, row["coup"])
    money: Currency = context.money
    record: CoupRecord = {
        "coup": row["coup"],
        "table": row["table_name"],
        "shoe": row["shoe"],
        "number": row["number"],
        "time": context.local(row["time"]),
        "gaming_day": row["gaming_day"].isoformat(),
        "game": row["game"],
        "preset": row["preset"],
        "status": row["status"],
        "banker": row["banker"],
        "cards": row["cards"],
        "totals": row["totals"],
        "results": row["results"],
        "wagers": [outward_wager(money, *wager) for wager in row["wagers"] or ()],
        "levy": money.plain(row["levy"]),
        "bank_before": money.plain(row["bank_before"]),
        "bank_after": money.plain(row["bank_after"]),
        "dealer": row["dealer"],
        "supervisor": row["supervisor"],
        "event": row["first_event"],
    }
    if row["status"] == "corrected":
        standing = context.aggregates.load(Corrections, row["coup"]).standing
        if standing:
            record["now"] = standing_view(money, standing)
    return record if row["open_bank"] is None else record | {"open_bank": row["open_bank"]}
