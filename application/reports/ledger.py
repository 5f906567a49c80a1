"""The ledger: one row for each side of each transfer."""

from collections.abc import Iterator

from ...infrastructure.postgres.sql import statements
from .report import PERIOD, Column, Definition, Report, Row, summed

_SQL = statements(__file__)


def _select(name: str, report: Report) -> Iterator[Row]:
    return report.context.database.stream(_SQL["chosen"] + b"\n" + _SQL[name], report.parameters())


def transfers(report: Report) -> Iterator[Row]:
    """The period's transfers that pass the filters, each with both its sides."""
    return _select("transfers", report)


def accounts(report: Report) -> Iterator[Row]:
    """What the transfers that pass the filters come to in each account, before and after."""
    return _select("accounts", report)


def _rows(report: Report) -> Iterator[Row]:
    only = report.filters.account
    for transfer in transfers(report):
        for side, other in (("debit", "credit"), ("credit", "debit")):
            account, balance = transfer[f"{side}_account"], transfer[f"{side}_balance"]
            if only in (None, account):
                entry = {"account": account, side: transfer["amount"], other: 0, "balance": balance}
                yield {**transfer, **entry}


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
    (*PERIOD, "table", "game", "customer", "account", "coup", "kind", "transfer"),
    _rows,
)
