"""Each customer's and guest's cash in and cash out for a gaming day, never netted."""

from collections.abc import Iterator
from itertools import islice

from ...domain.ledger import is_guest
from ...projections.cash import queries as cash
from ..identity_fields import address_of
from .report import PERIOD, Column, Definition, Report, Row, summed

DEFAULT_THRESHOLD = "10000"
_IDENTITY = ("full_name", "birth_date", "address", "document", "patron_number")
#: The casino's own number is no part of identifying a person.
_NEEDED = _IDENTITY[:-1]
_PAGE = 500


def _rows(report: Report) -> Iterator[Row]:
    context = report.context
    threshold = context.money.parse(report.filters.threshold or DEFAULT_THRESHOLD, least=0)
    visible = context.texts.shows_identities()
    rows = report.select(cash.log)
    while page := list(islice(rows, _PAGE)):
        known = dict(context.texts.identities({row["customer"] for row in page})) if visible else {}
        for row in page:
            if identity := known.get(row["customer"]):
                identity = identity | {"address": address_of(identity)}
            if is_guest(row["customer"]):
                missing = "guest not identified"
            elif identity is None:
                missing = "identity erased" if visible else "identity withheld from this role"
            else:
                missing = " ".join(name for name in _NEEDED if not identity.get(name))
            yield {
                **row,
                **{name: (identity or {}).get(name) for name in _IDENTITY},
                "flagged": max(row["cash_in"], row["cash_out"]) > threshold,
                "missing": missing or None,
            }


CASH_LOG = Definition(
    "cash-log",
    "Cash log",
    (
        Column("gaming_day", "day"),
        Column("customer"),
        *summed("cash_in", "cash_out"),
        Column("flagged", "flag"),
        Column("transfers", "count", total=True),
        *summed("reversed_in", "reversed_out"),
        *(Column(name, "text") for name in _IDENTITY),
        Column("missing"),
        Column("guests", label="Also as guest"),
    ),
    (*PERIOD, "customer", "threshold"),
    _rows,
    reading="identities",
    shows_identities=True,
    default_threshold=DEFAULT_THRESHOLD,
)


def _transactions(report: Report) -> Iterator[Row]:
    return ({**row, "table": row["table_name"]} for row in report.select(cash.transactions))


CASH_TRANSACTIONS = Definition(
    "cash-transactions",
    "Cash transactions",
    (
        Column("transfer"),
        Column("time", "time"),
        Column("gaming_day", "day"),
        Column("customer"),
        Column("guest"),
        Column("kind"),
        Column("table"),
        *summed("cash_in", "cash_out", "reversed_in", "reversed_out"),
        Column("reference", label="Slip or reference"),
    ),
    (*PERIOD, "customer"),
    _transactions,
    reading="identities",
)
