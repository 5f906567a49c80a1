"""Coup records as CSV, one row a coup."""

import csv
from decimal import Decimal
from typing import Any, TextIO

from ...application.queries.filters import CoupFilters
from ...application.queries.reader import Reader
from ...application.queries.views import View
from ...application.replay.standing import as_it_stands
from ...application.replies.coups import CoupRecord
from ...application.reports.report import Column
from .text import csv_cell

_COLUMNS = (
    *map(Column, ("coup", "table", "shoe", "number", "time", "gaming_day", "game", "preset")),
    *map(Column, ("status", "banker", "cards", "totals", "results", "wagers")),
    *(Column(name, "money") for name in ("stakes", "net", "levy", "bank_before", "bank_after")),
    *map(Column, ("open_bank", "dealer", "supervisor", "event")),
    *map(Column, ("status_now", "cards_now", "totals_now", "results_now", "wagers_now")),
    *(Column(name, "money") for name in ("net_now", "levy_now")),
)
_FACE_DOWN = "??"


def export_coups(reader: Reader, filters: CoupFilters, out: TextIO) -> bool:
    """Write the coups that pass the filters, and record the export. Says whether there were any."""
    given = filters.model_dump(mode="json", exclude_defaults=True)
    records, writer, any_rows = reader.coups(**given), csv.writer(out), False
    reader.guard.note("export", " ".join(["coups", *(f"{k}={v}" for k, v in given.items())]))
    writer.writerow(column.name for column in _COLUMNS)
    for record in records:
        row = _flat(record, Decimal(reader.context.money.plain(0)))
        writer.writerow([csv_cell(column, row.get(column.name)) for column in _COLUMNS])
        any_rows = True
    return any_rows


def _flat(record: CoupRecord, zero: Decimal) -> dict[str, Any]:
    """The coup as played, and in the columns that end in ``_now`` as it stands."""
    now = as_it_stands(record)
    outcome = _outcome(now, zero) | {"status": "void" if now["void"] else now["status"]}
    return {
        **record,
        **_outcome(record, zero),
        **{f"{name}_now": value for name, value in outcome.items()},
    }


def _outcome(record: View, zero: Decimal) -> dict[str, Any]:
    """``zero`` has the currency's decimals, so that a sum of no wagers has them too."""
    hands: dict[str, list[str]] = {}
    for card in record["cards"]:
        hands.setdefault(card["hand"], []).append(card["card"] or _FACE_DOWN)
    wagers = record["wagers"]
    return {
        "levy": record["levy"],
        "cards": _by_hand({hand: " ".join(cards) for hand, cards in hands.items()}),
        "totals": _by_hand(record["totals"]),
        "results": _by_hand(record["results"]),
        "wagers": ", ".join("{customer} {spot} {stake} {net}".format_map(one) for one in wagers),
        "stakes": f"{sum((Decimal(wager['stake']) for wager in wagers), zero):f}",
        "net": f"{sum((Decimal(wager['net']) for wager in wagers), zero):f}",
    }


def _by_hand(values: dict[str, Any]) -> str:
    return ", ".join(f"{hand} {value}" for hand, value in values.items())
