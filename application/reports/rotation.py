"""Who held the bank: the tenures, the offers, the bank coup by coup, and the shoe's holders."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from typing import Any

from ...domain import ledger
from ...projections.rotation import queries
from ..queries.views import View
from .report import PERIOD, Column, Definition, Report, Row, summed

#: A tenure's lists hold this many of the latest entries. The flat reports hold them all.
MAX_DETAIL = 1000
#: ``passed_over`` names this many.
MAX_NAMED = 10
#: Tenures are fetched a page at a time, because one may carry all three lists.
_PAGE = 100

_FILTERS = (*PERIOD, "table", "game", "banker", "customer")

_TENURE = (Column("table"), Column("game"), Column("tenure", "count"), Column("banker"))
_OFFER = (
    Column("time", "time"),
    Column("gaming_day", "day"),
    Column("terms"),
    Column("seat", "count"),
    Column("customer"),
    Column("amount", "money"),
    Column("open_bank", "flag"),
    Column("outcome"),
    Column("reason"),
    Column("event", "count"),
)
_COUP = (
    Column("coup"),
    Column("time", "time"),
    Column("gaming_day", "day"),
    Column("bank_before", "money"),
    *summed("won", "lost", "levy"),
    Column("bank_after", "money"),
    Column("event", "count"),
)
_HOLDER = (
    Column("coup"),
    Column("time", "time"),
    Column("seat", "count"),
    Column("customer"),
    Column("outcome"),
    Column("coups", "count"),
    Column("released", "time"),
    Column("reason"),
    Column("event", "count"),
)
_DETAIL = {"offers": _OFFER, "bank_by_coup": _COUP, "shoe_holders": _HOLDER}


def _tenures(report: Report) -> Iterator[Row]:
    detail = MAX_DETAIL if report.has_detail else 0
    rows: Iterator[Row] = report.select(
        partial(queries.tenures, page=_PAGE, named=MAX_NAMED, detail=detail)
    )
    for row in rows:
        lists = {name: _detail(report, name, row[name] or []) for name in _DETAIL}
        yield {**row, **lists, "passed_over": _passed_over(row)}


def _passed_over(row: Row) -> str | None:
    named = (row["passed_over"] or [])[::-1]
    unnamed = row["passed_count"] - len(named)
    return ", ".join([f"{unnamed} earlier", *named] if unnamed else named) or None


def _detail(report: Report, name: str, entries: list[dict[str, Any]]) -> list[View]:
    """The entries come as JSON, in which times and days are text."""
    for column in _DETAIL[name]:
        if column.kind in ("time", "day"):
            read = (datetime if column.kind == "time" else date).fromisoformat
            for entry in entries:
                entry[column.name] = entry[column.name] and read(entry[column.name])
    return list(report.outward(_DETAIL[name], entries))


def _bank_history(report: Report) -> Iterator[Row]:
    only = report.filters.account
    for row in report.select(queries.bank_history):
        if only in (None, ledger.bank(row["table"], row["tenure"])):
            yield row


ROTATION = Definition(
    "rotation",
    "Bank rotation",
    (
        *_TENURE,
        Column("seat", "count"),
        Column("started", "time"),
        Column("ended", "time"),
        Column("acquired_by"),
        Column("ended_by"),
        Column("coups", "count", total=True),
        *summed("opening", "added", "won", "lost", "levy", "withdrawn", "closing"),
        Column("passed_over"),
        *(Column(name, "detail") for name in _DETAIL),
    ),
    _FILTERS,
    _tenures,
)
OFFERS = Definition(
    "offers",
    "Offers and bids",
    (*_TENURE, *_OFFER),
    _FILTERS,
    lambda report: report.select(queries.offers),
)
BANK_HISTORY = Definition(
    "bank-history",
    "The bank coup by coup",
    (*_TENURE, *_COUP),
    (*_FILTERS, "account"),
    _bank_history,
)
SHOE_HOLDERS = Definition(
    "shoe-holders",
    "Holders of the shoe",
    (Column("table"), Column("tenure", "count"), *_HOLDER),
    _FILTERS,
    lambda report: report.select(queries.shoe_holders),
)
