"""Disputes as callers see them."""

from typing import Literal

from ...domain.refusal import NotFound
from ...projections.cases import dispute_queries as queries
from ..context import Context
from ..fields import CoupId
from ..replies.disputes import DisputeEntry, DisputeFile, DisputeView
from .cases import CasePage, CorrectionFilters, find_corrections, texts_in


class DisputeFilters(CasePage):
    status: Literal["open", "upheld", "rejected", "withdrawn"] | None = None
    coup: CoupId | None = None


def find_disputes(context: Context, filters: DisputeFilters) -> list[DisputeView]:
    context.follower.catch_up()
    rows = queries.disputes(context.database, **filters.model_dump())
    texts = texts_in(context, rows, "note")
    return [
        {
            "dispute": row["dispute"],
            "coup": row["coup"],
            "customer": row["customer"],
            "status": row["status"],
            "note": texts[row["note"]],
            "opened": context.local(row["opened"]),
            "opened_by": row["opened_by"],
            "decided": context.local(row["decided"]) if row["decided"] else None,
            "decided_by": row["decided_by"],
            "event": row["event"],
        }
        for row in rows
    ]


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
            "note": texts[row["note"]],
        }
        for row in rows
    ]
    corrections = find_corrections(context, CorrectionFilters(dispute=dispute))
    return {**found[0], "entries": entries, "corrections": corrections}
