"""Disputes as callers see them."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import Any, Literal

from pydantic import Field

from ...domain.corrections.dispute import must_be_reported
from ...domain.refusal import NotFound
from ...projections.cases import dispute_queries as queries
from ..context import Context
from ..fields import CoupId, OptionalPatronId
from ..replies.disputes import DisputeEntry, DisputeFile, DisputeView
from .cases import CasePage, CorrectionFilters, find_corrections, texts_in


class DisputeFilters(CasePage):
    status: Literal["open", "upheld", "rejected", "withdrawn"] | None = None
    coup: CoupId | None = None
    customer: OptionalPatronId = None
    overdue: bool = Field(default=False, description="Only open ones that are past their deadline.")


def find_disputes(context: Context, filters: DisputeFilters) -> list[DisputeView]:
    context.follower.catch_up()
    wanted = filters.model_dump(exclude={"overdue"})
    if filters.overdue:
        wanted |= {"status": filters.status or "open", "limit": None}
    rows = queries.disputes(context.database, **wanted)
    if filters.overdue:
        rows = [row for row in rows if _is_overdue(context, row)][: filters.limit]
    texts = texts_in(context, rows, "note", "explanation")
    return [_view(context, row, texts) for row in rows]


def _due(context: Context, row: queries.Dispute) -> date | None:
    """The last day for a decision. Days are the calendar's, in the venue's time zone."""
    days = row["reply_days"]
    return context.calendar.local(row["opened"]).date() + timedelta(days) if days else None


def _is_overdue(context: Context, row: queries.Dispute) -> bool:
    due, today = _due(context, row), context.calendar.local(context.now()).date()
    return row["status"] == "open" and due is not None and today > due


def _view(context: Context, row: queries.Dispute, texts: Mapping[Any, Any]) -> DisputeView:
    def local(time: datetime | None) -> str | None:
        return context.local(time) if time else None

    def plain(amount: int | None) -> str | None:
        return None if amount is None else context.money.plain(amount)

    due = _due(context, row)
    return {
        "dispute": row["dispute"],
        "coup": row["coup"] or "",
        "coups": row["coups"],
        "customer": row["customer"],
        "table": row["table_name"],
        "at": local(row["happened"]),
        "status": row["status"],
        "claimed": plain(row["claimed"]),
        "note": texts[row["note"]],
        "opened": context.local(row["opened"]),
        "opened_by": row["opened_by"],
        "due": due.isoformat() if due else None,
        "overdue": _is_overdue(context, row),
        "report_from": plain(row["report_from"]),
        "must_tell_regulator": must_be_reported(row["claimed"], row["report_from"]),
        "regulator_told": local(row["regulator_told"]),
        "decided": local(row["decided"]),
        "decided_by": row["decided_by"],
        "explanation": texts[row["explanation"]],
        "event": row["event"],
    }


def dispute_file(context: Context, dispute: str) -> DisputeFile:
    found = find_disputes(context, DisputeFilters(dispute=dispute))
    if not found:
        raise NotFound("unknown_dispute", f"there is no dispute {dispute}")
    rows = queries.dispute_entries(context.database, found[0]["dispute"])
    texts = texts_in(context, rows, "note")
    entries: list[DisputeEntry] = [
        {
            "time": context.local(row["time"]),
            "actor": row["actor"],
            "entry": row["entry"],
            "note": texts[row["note"]]
            or row["coup"]
            or row["customer"]
            or context.money.show(row["claimed"] or 0),
        }
        for row in rows
    ]
    corrections = find_corrections(context, CorrectionFilters(dispute=dispute))
    return {**found[0], "entries": entries, "corrections": corrections}
