"""Disputes and corrections as callers see them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.corrections.coups import is_customer
from ...domain.corrections.events import Change
from ...domain.money import Currency
from ...domain.refusal import NotFound
from ...projections.cases import queries
from ..context import Context
from ..fields import CorrectionId, CoupId, DisputeId
from ..request import Request
from .filters import Position
from .views import View

ERASED = "(erased)"


class _Page(Request):
    dispute: DisputeId | None = None
    limit: int | None = Field(default=None, ge=1, le=10**9)
    cursor: Position = Field(default=0, description="Go on past the one that has this `event`.")


class DisputeFilters(_Page):
    status: Literal["open", "upheld", "rejected", "withdrawn"] | None = None
    coup: CoupId | None = None


class CorrectionFilters(_Page):
    status: Literal["pending", "approved", "rejected"] | None = None
    correction: CorrectionId | None = None
    subject: str | None = Field(
        default=None, pattern=r"^[A-Z0-9_-]{1,40}$", description="A coup, shoe or customer."
    )


def changes_view(
    money: Currency, changes: Iterable[Change], account: Callable[[str], Account] | None
) -> list[View]:
    """With ``account``, also how much of each change would become a debt today."""
    views = []
    for change in changes:
        view: View = {"party": change.party, "amount": money.plain(change.amount)}
        if account:
            owed = (
                account(change.party).shortfall(change.amount) if is_customer(change.party) else 0
            )
            view["becomes_debt"] = money.plain(owed)
        views.append(view)
    return views


def _texts(context: Context, rows: Iterable[Mapping[str, Any]], *fields: str) -> dict[Any, Any]:
    """The text of each hash in these fields. None maps to None."""
    hashes = {row[field] for row in rows for field in fields if row[field]}
    return {None: None} | dict.fromkeys(hashes, ERASED) | context.texts.notes(hashes)


def _times(context: Context, row: Mapping[str, Any], *fields: str) -> View:
    return {field: row[field] and context.local(row[field]) for field in fields}


def find_disputes(context: Context, filters: DisputeFilters) -> list[View]:
    context.follower.catch_up()
    rows = queries.disputes(context.database, **filters.model_dump())
    texts = _texts(context, rows, "note")
    return [
        {**row, **_times(context, row, "opened", "decided"), "note": texts[row["note"]]}
        for row in rows
    ]


def dispute_file(context: Context, dispute: str) -> View:
    found = find_disputes(context, DisputeFilters(dispute=dispute))
    if not found:
        raise NotFound("unknown_dispute", f"there is no dispute {dispute}")
    rows = queries.dispute_entries(context.database, found[0]["dispute"])
    texts = _texts(context, rows, "note")
    entries = [
        _times(context, row, "time")
        | {"actor": row["actor"], "entry": row["entry"], "note": texts[row["note"]]}
        for row in rows
    ]
    corrections = find_corrections(context, CorrectionFilters(dispute=dispute))
    return found[0] | {"entries": entries, "corrections": corrections}


def find_corrections(context: Context, filters: CorrectionFilters) -> list[View]:
    context.follower.catch_up()
    rows = queries.corrections(context.database, **filters.model_dump())
    texts = _texts(context, rows, "reason", "rejection")

    def account(name: str) -> Account:
        return context.aggregates.load(Account, name)

    return [
        {name: value for name, value in row.items() if name not in ("gaming_day", "decided_event")}
        | _times(context, row, "requested", "decided")
        | {
            "reason": texts[row["reason"]],
            "rejection": texts[row["rejection"]],
            "cards": (row["cards"] or "").split(),
            "changes": changes_view(
                context.money,
                (Change(**change) for change in row["changes"]),
                account if row["status"] == "pending" else None,
            ),
        }
        for row in rows
    ]


def correction_file(context: Context, correction: str) -> View:
    found = find_corrections(context, CorrectionFilters(correction=correction))
    if not found:
        raise NotFound("unknown_correction", f"there is no correction {correction}")
    return found[0]
