"""What staff changed: voids and adjustments, and rules, staff and controls."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ...domain import ledger
from ...domain.games import presets
from ...domain.money import Currency
from ...domain.table.rules import Rules
from ...domain.venue import controls
from ...projections.cases import queries as cases
from ...projections.floor import queries as floor
from .report import PERIOD, Column, Definition, Report, Row, summed


def _reason(report: Report, hashed: str | None) -> str | None:
    return hashed and report.context.texts.notes([hashed]).get(hashed, "(erased)")


def _is_income(party: str) -> bool:
    """Whether it is an account of the house's gains or losses. The vault only holds its chips."""
    return party.startswith("house:") and party not in (ledger.VAULT, ledger.OPENING_BALANCES)


def _voids(report: Report) -> Iterator[Row]:
    for row in report.select(cases.voids):
        changes = [change for change in row["changes"] if ":" not in change["party"]]
        posted = [change["amount"] for change in changes if row["status"] == "approved"]
        to_house = sum(change["amount"] for change in row["changes"] if _is_income(change["party"]))
        yield row | {
            "house_gain": to_house if row["status"] == "approved" else 0,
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
    return "; ".join(parts + _differences(before, rules)) or None


def _controls_changed(row: Row, money: Currency) -> str | None:
    before, after = (
        controls.outward(controls.Controls.model_validate(stored or {}), money)
        for stored in (row["earlier_controls"], row["rules"])
    )
    return "; ".join(_differences(before, after)) or None


def _differences(before: dict[str, object], after: dict[str, object]) -> list[str]:
    return [
        f"{name} from {_spelled(before.get(name))} to {_spelled(value)}"
        for name, value in after.items()
        if value != before.get(name)
    ]


def _changes(report: Report) -> Iterator[Row]:
    for row in report.select(floor.changes):
        describe = _controls_changed if row["change"] == "controls_set" else _what_changed
        detail = describe(row, report.context.money) if row["rules"] else row["detail"]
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
        *summed("house_gain"),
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
