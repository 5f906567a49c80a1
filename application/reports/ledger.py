"""The ledger: one row for each side of each transfer."""

from collections.abc import Iterator

from ...projections.ledger import queries
from .report import PERIOD, Column, Definition, Report, Row, summed


def transfers(report: Report) -> Iterator[Row]:
    """The period's transfers that pass the filters, each with both its sides."""
    return report.select(queries.transfers)


def accounts(report: Report) -> Iterator[Row]:
    """What the transfers that pass the filters come to in each account, before and after."""
    return report.select(queries.account_totals)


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
        Column("reference", label="Slip or reference"),
        Column("actor"),
    ),
    (*PERIOD, "table", "game", "customer", "account", "coup", "kind", "transfer"),
    _rows,
)
