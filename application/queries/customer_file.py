"""An account with its money at tables, and its holds, exclusions and changes of identity."""

from typing import cast

from ..context import Context
from ..replies.accounts import AccountView
from ..replies.customer_file import CustomerFile, MoneyAtTable, SafeguardView
from ..reports.catalogue import run_report
from ..reports.safeguards import SAFEGUARDS
from .filters import ReportFilters


def customer_file(context: Context, account: AccountView, *, with_history: bool) -> CustomerFile:
    customer, plain = account["customer"], context.money.plain
    at_tables: list[MoneyAtTable] = []
    on_tables = 0
    for name in account["tables"]:
        with context.tables.current(name) as table:
            patron, tenure = table.patrons.get(customer), table.tenure
            if patron is None:  # They have left since the account was read.
                continue
            stack, staked = patron.stack, sum(patron.stakes.values())
            bank = tenure.balance if tenure and tenure.banker == customer else 0
        on_tables += stack + staked + bank
        at_tables.append(
            {
                "table": name,
                "stack": plain(stack),
                "staked": plain(staked),
                "bank": plain(bank),
                "total": plain(stack + staked + bank),
            }
        )
    history = _history(context, customer) if with_history else None
    return {**account, "on_tables": plain(on_tables), "at_tables": at_tables, "history": history}


def _history(context: Context, customer: str) -> list[SafeguardView]:
    rows = run_report(context, SAFEGUARDS, ReportFilters(customer=customer))
    return cast(list[SafeguardView], list(rows))
