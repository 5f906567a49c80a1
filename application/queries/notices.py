"""What corrections did to a customer's money."""

from collections import Counter
from itertools import groupby

from ...domain import ledger
from ...domain.refusal import NotFound
from ...projections.cases import moved_money, queries
from ..context import Context
from ..replies.disputes import CorrectionNotice
from .cases import CorrectionFilters


def notices_of(context: Context, customer: str) -> list[CorrectionNotice]:
    """One for each correction that moved the customer's money, oldest first."""
    context.follower.catch_up()
    movements = moved_money.of_customer(context.database, customer)
    by_correction = groupby(movements, lambda movement: movement["correction"])
    return [_notice(context, customer, list(moved)) for _, moved in by_correction]


def correction_notice(context: Context, correction: str, customer: str) -> CorrectionNotice:
    context.follower.catch_up()
    correction = _correction(context, correction)["correction"]
    movements = moved_money.of_customer(context.database, customer)
    if moved := [one for one in movements if one["correction"] == correction]:
        return _notice(context, customer, moved)
    raise NotFound("no_notice", f"correction {correction} has moved no money of {customer}")


def customers_to_notify(context: Context, correction: str) -> list[str]:
    context.follower.catch_up()
    row = _correction(context, correction)
    if row["status"] != "approved" or row["decided_event"] is None:
        return []
    return moved_money.customers(context.database, row["decided_event"])


def _correction(context: Context, correction: str) -> queries.Correction:
    wanted = CorrectionFilters(correction=correction)
    for row in queries.corrections(context.database, **wanted.model_dump()):
        return row
    raise NotFound("unknown_correction", f"there is no correction {wanted.correction}")


def _notice(context: Context, customer: str, moved: list[moved_money.Movement]) -> CorrectionNotice:
    plain, first = context.money.plain, moved[0]
    request = _correction(context, first["correction"])
    balance, debt = (
        moved_money.balance(context.database, account, first["approved_event"])
        for account in (ledger.account(customer), ledger.debt(customer))
    )
    change = sum(one["change"] for one in moved)
    to_debt = sum(one["change"] for one in moved if one["is_debt"])
    by_coup = Counter[str]()
    for one in moved:
        if one["coup"]:
            by_coup[one["coup"]] += one["change"]
    return {
        "correction": request["correction"],
        "action": request["action"],
        "dispute": request["dispute"],
        "customer": customer,
        "time": context.local(first["time"]),
        "change": plain(change),
        "coups": [{"coup": coup, "change": plain(amount)} for coup, amount in by_coup.items()],
        "balance_before": plain(balance),
        "balance_after": plain(balance + change - to_debt),
        # The ledger holds a debt as a balance below zero.
        "debt_before": plain(-debt),
        "debt_after": plain(-debt - to_debt),
    }
