"""The ledger: one row for each side of each transfer."""

from collections.abc import Iterator

from ...infrastructure.sql import statements
from .report import PERIOD, Column, Definition, Report, Row, summed

_SQL = statements(__file__)


def _rows(report: Report) -> Iterator[Row]:
    only = report.filters.account
    for transfer in report.context.database.stream(_SQL["ledger"], report.parameters()):
        for side, other in (("debit", "credit"), ("credit", "debit")):
            account, balance = transfer[f"{side}_account"], transfer[f"{side}_balance"]
            if only in (None, account):
                entry = {"account": account, side: transfer["amount"], other: 0, "balance": balance}
                yield transfer | entry


LEDGER = Definition(
    "ledger",
    "Ledger",
    (
        Column("transfer"),
        Column("time", "time"),
        Column("gaming_day", "day"),
        Column("kind"),
        Column("account"),
        *summed("debit", "credit"),
        Column("balance", "money"),
        Column("coup"),
        Column("event", "count"),
    ),
    (*PERIOD, "table", "customer", "account", "coup"),
    _rows,
)
