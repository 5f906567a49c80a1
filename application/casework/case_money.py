"""How the money of a case's people came in, what was risked, and how it left."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from pydantic import Field

from ...domain import ledger
from ...domain.casework.cases import Case
from ...domain.money import Currency
from ...domain.refusal import BadInput
from ...projections.casework import queries
from ...projections.casework.queries import Movement, Play
from ...projections.query import Scope
from ..context import Context
from ..queries.filters import Day
from ..replies.casework import CaseMoney, MoneyFlow, MoneyLine, MoneyMovement, PlayLine, PlayTotals
from ..request import Request
from .case_views import find_case, transfer_view
from .queue import WINDOW
from .session import Casework

#: The kinds of transfer that are shown. Buy-ins, stakes and the like stay within a person's money.
_LABELS = {
    "deposit": "Deposits",
    "withdrawal": "Withdrawals",
    "cash_drop": "Chips bought at a table",
    "chip_sale": "Chips bought at the cage",
    "chip_redemption": "Chips redeemed",
    "debt_repayment": "Debts repaid",
    "marker_payment": "Markers repaid",
    "marker": "Markers signed",
    "opening_balance": "Balances brought forward",
    "chips_in": "Chips brought to a table",
    "chips_out": "Chips taken from a table",
    "correction": "Corrections",
    "mispay": "Mispays",
    "adjustment": "Adjustments",
    "write_off": "Debts written off",
    "forfeiture": "Forfeitures",
}
#: These go either way, so a sum of them takes what the person lost as a minus.
_SIGNED = frozenset({"opening_balance", "correction", "mispay", "adjustment"})
_TENDERS = {"cash": "in cash", "wire": "by wire", "cheque": "by cheque", "card": "by card"}


class MoneyPeriod(Request):
    since: Day | None = Field(
        default=None, description="The first gaming day. Default: 30 days before detection."
    )
    until: Day | None = Field(
        default=None, description="The last gaming day. Default: today, or the day it was closed."
    )


class _Category(NamedTuple):
    direction: Literal["in", "out", "other"]
    kind: str
    tender: str | None

    @property
    def label(self) -> str:
        return _LABELS[self.kind] + (f", {_TENDERS[self.tender]}" if self.tender else "")


def _category(row: Movement) -> _Category:
    if row["kind"] == "cash_drop":
        return _Category("in", "cash_drop", "cash")
    if (tender := row["debit_account"].removeprefix("cage:")) in _TENDERS:
        return _Category("in", row["kind"], tender)
    if (tender := row["credit_account"].removeprefix("cage:")) in _TENDERS:
        return _Category("out", row["kind"], tender)
    return _Category("other", row["kind"], None)


def _amount(row: Movement) -> int:
    debit, credit = row["debit_account"], row["credit_account"]
    is_theirs = debit.rpartition(":")[2] == row["customer"]
    is_to_them = credit.rpartition(":")[2] == row["customer"]
    is_loss = is_theirs or (debit == ledger.CHIPS and not is_to_them)
    return -row["amount"] if row["kind"] in _SIGNED and is_loss else row["amount"]


def _totals(play: Sequence[Play], money: Currency) -> PlayTotals:
    return {
        "coups": sum(row["coups"] for row in play),
        "staked": money.plain(sum(int(row["staked"]) for row in play)),
        "at_risk": money.plain(sum(int(row["at_risk"]) for row in play)),
        "net": money.plain(sum(int(row["net"]) for row in play)),
    }


def _flow(movements: Sequence[Movement], play: Sequence[Play], money: Currency) -> MoneyFlow:
    standing: dict[_Category, list[Movement]] = {}
    for row in movements:
        if not row["is_reversed"]:
            standing.setdefault(_category(row), []).append(row)
    lines: dict[str, list[MoneyLine]] = {"in": [], "out": [], "other": []}
    sums = dict.fromkeys(lines, 0)
    for category, rows in standing.items():
        amount = sum(map(_amount, rows))
        sums[category.direction] += amount
        lines[category.direction].append(
            {
                "label": category.label,
                "kind": category.kind,
                "tender": category.tender,
                "amount": money.plain(amount),
                "transfers": [row["transfer"] for row in rows],
            }
        )
    at_risk = sum(int(row["at_risk"]) for row in play)
    return {
        "money_in": lines["in"],
        "total_in": money.plain(sums["in"]),
        "play": _totals(play, money),
        "risked_percent": 100 * at_risk // sums["in"] if sums["in"] else None,
        "money_out": lines["out"],
        "total_out": money.plain(sums["out"]),
        "other": lines["other"],
    }


def _movement(context: Context, row: Movement) -> MoneyMovement:
    category = _category(row)
    return {
        **transfer_view(context, row),
        "amount": context.money.plain(_amount(row)),
        "direction": category.direction,
        "label": category.label,
        "tender": category.tender,
        "reference": row["reference"],
        "reversed": row["is_reversed"],
    }


def _play_line(row: Play, money: Currency) -> PlayLine:
    return {
        "gaming_day": row["gaming_day"].isoformat(),
        "person": row["person"],
        "table": row["table_name"],
        "game": row["game"],
        "role": row["role"],
        **_totals([row], money),
    }


def _days(context: Context, case: Case, period: MoneyPeriod) -> tuple[date, date]:
    """By default they take in everything that the case holds."""
    detected = min([case.detected, *(one.day for one in case.alerts.values())])
    first = min([detected - WINDOW, *case.coups.values(), *case.transfers.values()])
    ended = case.time if case.status == "closed" else None
    first, last = (
        period.since or first,
        period.until or context.calendar.day_of(ended or context.now()),
    )
    if first > last:
        raise BadInput("bad_request", f"the period ends on {last}, before it starts on {first}")
    return first, last


def case_money(officer: Casework, name: str, /, **period: Any) -> CaseMoney:
    """Takes ``since`` and ``until``. An identified guest's money counts for the customer."""
    case, context, money = find_case(officer, name), officer.context, officer.context.money
    first, last = _days(context, case, MoneyPeriod(**period))
    database, scope = context.database, Scope(context.follower.catch_up().position, first, last)
    owner = {person: person for person in case.people} | {
        row["guest"]: row["customer"]
        for row in queries.guests_of(database, scope, people=case.people)
    }
    movements = list(queries.movements(database, scope, people=list(owner), kinds=list(_LABELS)))
    play = list(queries.play(database, scope, people=list(owner)))

    def flow_of(person: str) -> MoneyFlow:
        own = [row for row in movements if owner[row["customer"] or ""] == person]
        return _flow(own, [row for row in play if owner[row["person"]] == person], money)

    return {
        "case": case.name,
        "first_day": first.isoformat(),
        "last_day": last.isoformat(),
        **_flow(movements, play, money),
        "people": [
            {
                "person": person,
                "guests": [one for one in owner if owner[one] == person != one],
                **flow_of(person),
            }
            for person in dict.fromkeys(owner.values())
        ],
        "movements": [_movement(context, row) for row in movements],
        "play_by_day": [_play_line(row, money) for row in play],
    }
