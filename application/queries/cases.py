"""Corrections as callers see them."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from ...domain.accounts.account import Account
from ...domain.corrections.coups import is_customer
from ...domain.corrections.dispute import Dispute
from ...domain.corrections.events import (
    Change,
    CorrectionApproved,
    CorrectionRequested,
    Corrections,
)
from ...domain.events import Recorded
from ...domain.money import Currency
from ...domain.refusal import NotFound
from ...infrastructure.errors import DamagedLog
from ...projections.cases import queries
from ..context import Context
from ..fields import CorrectionId, DisputeId
from ..replies.cases import (
    ChangeView,
    CorrectionFile,
    CorrectionView,
    DifferenceView,
)
from ..request import Request
from .correction_effects import effects_of
from .correction_transfers import postings_of, transfer_view, with_debts
from .filters import Position
from .markers import write_off_differences

if TYPE_CHECKING:
    from ..auth.guards import Guard

ERASED = "(erased)"


class CasePage(Request):
    dispute: DisputeId | None = None
    limit: int | None = Field(default=None, ge=1, le=10**9)
    cursor: Position = Field(default=0, description="Go on past the one that has this `event`.")


class CorrectionFilters(CasePage):
    status: Literal["pending", "approved", "rejected"] | None = None
    correction: CorrectionId | None = None
    subject: str | None = Field(
        default=None, pattern=r"^[A-Z0-9_-]{1,40}$", description="A coup, shoe or customer."
    )


def changes_view(
    money: Currency, changes: Iterable[Change], account: Callable[[str], Account] | None
) -> list[ChangeView]:
    """With ``account``, also how much of each change would become a debt today."""
    views = []
    for change in changes:
        view: ChangeView = {"party": change.party, "amount": money.plain(change.amount)}
        if account:
            owed = (
                account(change.party).shortfall(change.amount) if is_customer(change.party) else 0
            )
            view["becomes_debt"] = money.plain(owed)
        views.append(view)
    return views


def waiting_changes(
    money: Currency, request: CorrectionRequested, account: Callable[[str], Account]
) -> list[ChangeView]:
    """What approving a request would move, and do to debts, with the accounts as they are."""
    views = changes_view(money, request.changes, account)
    made = {debt.party: debt.amount for debt in request.debts_cancelled}
    for view in views:
        if view["party"] in made:
            owed = account(view["party"]).debt
            view["cancels_debt"] = money.plain(min(made[view["party"]], owed))
    return views


def texts_in(context: Context, rows: Iterable[Mapping[str, Any]], *fields: str) -> dict[Any, Any]:
    """The text of each hash in these fields. None maps to None."""
    hashes = {row[field] for row in rows for field in fields if row[field]}
    return {None: None} | dict.fromkeys(hashes, ERASED) | context.texts.notes(hashes)


def find_corrections(context: Context, filters: CorrectionFilters) -> list[CorrectionView]:
    context.follower.catch_up()
    return _correction_views(context, queries.corrections(context.database, **filters.model_dump()))


def _undos(
    context: Context, rows: list[queries.Correction]
) -> tuple[dict[str, str], dict[str, str]]:
    """By correction: the one that it asks to undo, and the one that has undone it."""
    undoes, undone_by = {}, {}
    for subject in queries.subjects_with_undos(context.database, [row["subject"] for row in rows]):
        for recorded in context.aggregates.history(Corrections.stream_of(subject)):
            event = recorded.event
            if isinstance(event, CorrectionRequested) and event.undoes:
                undoes[event.correction] = event.undoes
            elif isinstance(event, CorrectionApproved) and event.undoes:
                undone_by[event.undoes] = event.correction
    return undoes, undone_by


def _correction_views(context: Context, rows: list[queries.Correction]) -> list[CorrectionView]:
    texts = texts_in(context, rows, "reason", "rejection")
    undoes, undone_by = _undos(context, rows)

    def account(name: str) -> Account:
        return context.aggregates.load(Account, name)

    return [
        {
            "correction": row["correction"],
            "action": row["action"],
            "subject": row["subject"],
            "dispute": row["dispute"],
            "status": row["status"],
            "reason": texts[row["reason"]],
            "reverses": row["reverses"],
            "undoes": undoes.get(row["correction"]),
            "undone_by": undone_by.get(row["correction"]),
            "requested": context.local(row["requested"]),
            "requested_by": row["requested_by"],
            "decided": context.local(row["decided"]) if row["decided"] else None,
            "decided_by": row["decided_by"],
            "rejection": texts[row["rejection"]],
            "event": row["event"],
            "cards": (row["cards"] or "").split(),
            "changes": changes_view(
                context.money,
                (Change(**change) for change in row["changes"]),
                account if row["status"] == "pending" else None,
            ),
        }
        for row in rows
    ]


def correction_file(context: Context, correction: str, guard: "Guard") -> CorrectionFile:
    wanted = CorrectionFilters(correction=correction)
    correction, found = wanted.correction or "", find_corrections(context, wanted)
    stream = Corrections.stream_of(correction.partition(".")[0])
    for recorded in context.aggregates.history(stream):
        request = recorded.event
        if isinstance(request, CorrectionRequested) and request.correction == correction:
            # The projections stop at a bad row, and the request to quarantine it comes after.
            [view] = found or _correction_views(context, [_still_waiting(recorded, request)])
            return _file(context, view, request, guard)
    raise NotFound("unknown_correction", f"there is no correction {correction}")


def _file(
    context: Context, view: CorrectionView, request: CorrectionRequested, guard: "Guard"
) -> CorrectionFile:
    try:
        effects = effects_of(context, request, view["event"])
    except DamagedLog as damage:  # The request must still be readable, to be rejected.
        effects = {"warnings": [f"The record is damaged: {damage.message}."]}
    dispute = context.aggregates.load(Dispute, request.dispute) if request.dispute else None
    file: CorrectionFile = {
        **view,
        **effects,
        "differences": _differences(context, request, guard)
        or write_off_differences(context, request, view["event"]),
        "dispute_status": (dispute.outcome or "open") if dispute else None,
        "dispute_coups": list(dispute.coups) if dispute else [],
        "transfers": [],
        "debt": None,
    }
    if view["status"] == "pending":
        _add_debts_of_today(context, file, request)
    elif view["status"] == "approved" and request.action != "command":
        postings = list(postings_of(context, request.correction, effects.get("coups", ())))
        file["transfers"] = [transfer_view(context.money, posting) for posting in postings]
        file["changes"] = with_debts(context.money, view["changes"], postings)
    return file


def _add_debts_of_today(
    context: Context, file: CorrectionFile, request: CorrectionRequested
) -> None:
    money, account = context.money, partial(context.aggregates.load, Account)
    now = {
        change.party: account(change.party).shortfall(change.amount)
        for change in request.changes
        if is_customer(change.party) and account(change.party).version
    }
    file["changes"] = waiting_changes(money, request, account)
    file["debt"] = money.plain(sum(now.values()))
    if request.debts is None:
        return
    then = {debt.party: debt.amount for debt in request.debts}
    for customer, debt in now.items():
        if debt != then.get(customer, 0):
            file.setdefault("warnings", []).append(
                f"Since this was asked for, the debt that it would leave {customer} has changed "
                f"from {money.show(then.get(customer, 0))} to {money.show(debt)}."
            )


def _differences(
    context: Context, request: CorrectionRequested, guard: "Guard"
) -> list[DifferenceView]:
    kept = context.texts.notes([request.details]).get(request.details) if request.details else None
    if request.identity and guard.allows("identities") and context.texts.shows_identities():
        guard.note("identity_lookup", request.correction.partition(".")[0])
        with suppress(DamagedLog):  # It has been erased. verify tells that from a loss.
            kept = context.texts.content(request.identity)
    return list(json.loads(kept)["differences"]) if kept else []


def _still_waiting(recorded: Recorded, request: CorrectionRequested) -> queries.Correction:
    return {
        "correction": request.correction,
        "subject": request.correction.partition(".")[0],
        "action": request.command or request.action,
        "status": "pending",
        "dispute": request.dispute,
        "reverses": request.reverses,
        "cards": " ".join(request.cards),
        "changes": [change.model_dump() for change in request.changes],
        "reason": request.reason,
        "requested": recorded.time,
        "requested_by": request.requested_by,
        "decided": None,
        "gaming_day": None,
        "decided_by": None,
        "rejection": None,
        "event": recorded.position,
        "decided_event": None,
    }
