"""Balances over a period: of every ledger account, and of customers' money."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...domain.days.customer_money import HELD_FOR_CUSTOMERS
from ...domain.table.bank import HOUSE
from ...projections.ledger import balances, queries
from .report import PERIOD, Column, Definition, Report, Row, summed

_CUSTOMER_SUMS = ("opening", "closing", "in_accounts", "on_tables", "debt")


def _balances(*names: str) -> list[Column]:
    return [Column(name, "money") for name in names]


def _customer_balances(report: Report) -> Iterator[Row]:
    database, only = report.context.database, report.filters.customer
    # As a filter of transfers, the customer would miss what punters paid into their bank.
    accounts = list(balances.trial_balance(database, replace(report.scope, customer=None)))
    bankers = queries.bankers(database, [row["account"] for row in accounts])
    customers = defaultdict[str, Counter[str]](Counter)
    for row in accounts:
        kind, *_, owner = row["account"].split(":")
        owner = bankers.get(row["account"], owner)
        if kind not in HELD_FOR_CUSTOMERS or owner == HOUSE or only not in (None, owner):
            continue
        closing = int(row["closing"])
        place = {"account": "in_accounts", "debt": "debt"}.get(kind, "on_tables")
        customers[owner].update(opening=int(row["opening"]), closing=closing)
        customers[owner][place] += -closing if place == "debt" else closing
    for customer in sorted(customers, key=lambda name: (len(name), name)):
        sums = {name: customers[customer][name] for name in _CUSTOMER_SUMS}
        if any(sums.values()):
            yield {"customer": customer, **sums}


def _statement(report: Report) -> Iterator[Row]:
    kinds = report.filters.kind and report.filters.kind.split(",")
    return (row for row in report.select(balances.statement) if not kinds or row["kind"] in kinds)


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
        *summed("brought_in", "chips_out", "markers"),
    ),
    (*PERIOD, "customer"),
    lambda report: report.select(balances.daily),
)

CUSTOMER_BALANCES = Definition(
    "customer-balances",
    "Customers' balances",
    (Column("customer"), *summed(*_CUSTOMER_SUMS)),
    (*PERIOD, "customer"),
    _customer_balances,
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
    (*PERIOD, "table", "game", "customer", "kind"),
    _statement,
    reading="statements",
)
