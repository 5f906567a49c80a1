"""Balances over a period: of every ledger account, and of customers' money."""

from collections.abc import Iterator

from ...infrastructure.postgres.sql import statements
from .report import PERIOD, Column, Definition, Report, Row, summed

_SQL = statements(__file__)


def _balances(*names: str) -> list[Column]:
    return [Column(name, "money") for name in names]


def _statement(report: Report) -> Iterator[Row]:
    database, given = report.context.database, report.parameters()
    found = database.rows(_SQL["accounts_of"], given) if report.filters.customer else []
    return database.stream(_SQL["statement"], given | {"accounts": [name for (name,) in found]})


TRIAL_BALANCE = Definition(
    "trial-balance",
    "Trial balance",
    (Column("account"), *summed("opening", "debit", "credit", "closing")),
    (*PERIOD, "table", "game", "customer"),
    lambda report: report.context.database.stream(_SQL["trial_balance"], report.parameters()),
)

DAILY = Definition(
    "daily",
    "Daily summary of customers' money",
    (
        Column("gaming_day", "day"),
        *_balances("opening"),
        *summed("deposits", "withdrawals", "win_or_loss", "adjustments"),
        *_balances("closing", "in_accounts", "on_tables", "debt"),
    ),
    (*PERIOD, "customer"),
    lambda report: report.context.database.stream(_SQL["daily"], report.parameters()),
)

STATEMENT = Definition(
    "statement",
    "Customer statement",
    (
        Column("customer"),
        Column("time", "time"),
        Column("gaming_day", "day"),
        Column("kind"),
        Column("table"),
        Column("coup"),
        Column("reference"),
        *_balances("amount", "opening"),
        *summed("change"),
        *_balances("balance", "in_account", "on_tables", "debt"),
        Column("transfer"),
    ),
    (*PERIOD, "table", "game", "customer"),
    _statement,
    reading="statements",
)
