"""Balances over a period: of every ledger account, and of customers' money."""

from ...projections.ledger import balances
from .report import PERIOD, Column, Definition, summed


def _balances(*names: str) -> list[Column]:
    return [Column(name, "money") for name in names]


TRIAL_BALANCE = Definition(
    "trial-balance",
    "Trial balance",
    (Column("account"), *summed("opening", "debit", "credit", "closing")),
    (*PERIOD, "table", "game", "customer"),
    lambda report: report.select(balances.trial_balance),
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
    lambda report: report.select(balances.daily),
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
    lambda report: report.select(balances.statement),
    reading="statements",
)
