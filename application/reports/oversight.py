"""What staff changed: voids and adjustments, and rules and staff."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ...domain.games import presets
from ...domain.money import Currency
from ...domain.table.rules import Rules
from ...projections.cases import queries as cases
from ...projections.floor import queries as floor
from .report import PERIOD, Column, Definition, Report, Row, summed


def _reason(report: Report, hashed: str | None) -> str | None:
    return hashed and report.context.texts.notes([hashed]).get(hashed, "(erased)")


def _voids(report: Report) -> Iterator[Row]:
    for row in report.select(cases.voids):
        changes = [change for change in row["changes"] if ":" not in change["party"]]
        posted = [change["amount"] for change in changes if row["status"] == "approved"]
        yield row | {
            "customers": " ".join(dict.fromkeys(change["party"] for change in changes)) or None,
            "to_customers": sum(amount for amount in posted if amount > 0),
            "from_customers": -sum(amount for amount in posted if amount < 0),
            "reason": _reason(report, row["reason"]),
        }


@cache
def _rules_type() -> TypeAdapter[Rules]:
    return TypeAdapter(Rules)


def _outward(stored: Any, money: Currency) -> dict[str, object]:
    return presets.outward(_rules_type().validate_python(stored), money)


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value).replace('"', "")


def _what_changed(row: Row, money: Currency) -> str | None:
    """At an opening, how the rules differ from their preset; later, from those before."""
    rules, opening = _outward(row["rules"], money), row["change"] == "opened"
    if opening:
        before = presets.outward(presets.preset(row["game"], row["rules"]["preset"]), money)
    else:
        before = _outward(row["earlier_rules"], money)
    parts = [f"{row['game']}, preset {rules['preset']}"] if opening else []
    parts += [
        f"{name} from {_spelled(before.get(name))} to {_spelled(value)}"
        for name, value in rules.items()
        if value != before.get(name)
    ]
    return "; ".join(parts) or None


def _changes(report: Report) -> Iterator[Row]:
    for row in report.select(floor.changes):
        detail = _what_changed(row, report.context.money) if row["rules"] else row["detail"]
        if row["change"].startswith("token"):
            detail = f"token {detail}"
        yield row | {"detail": detail, "reason": _reason(report, row["reason"])}


VOIDS = Definition(
    "voids",
    "Voids and adjustments",
    (
        Column("time", "time"),
        Column("gaming_day", "day"),
        *map(Column, ("action", "status", "correction", "table", "coup", "reverses", "dispute")),
        Column("customers"),
        *summed("to_customers", "from_customers"),
        Column("requested_by"),
        Column("decided_by"),
        Column("reason", "text"),
        Column("event", "count"),
    ),
    (*PERIOD, "table", "game", "customer"),
    _voids,
)

CHANGES = Definition(
    "changes",
    "Rule and staff changes",
    (
        Column("time", "time"),
        Column("gaming_day", "day"),
        *map(Column, ("actor", "change", "table", "staff")),
        Column("detail", "text"),
        Column("reason", "text"),
        Column("event", "count"),
    ),
    (*PERIOD, "table", "game"),
    _changes,
    reading="staff",
)
