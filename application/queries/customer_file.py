"""An account with its money at tables, its holds and exclusions, its disputes and corrections."""

from typing import TYPE_CHECKING, cast

from ..context import Context
from ..replies.accounts import AccountView
from ..replies.customer_file import CustomerFile, MoneyAtTable, SafeguardView
from ..reports.catalogue import run_report
from ..reports.safeguards import SAFEGUARDS
from .disputes import DisputeFilters, find_disputes
from .filters import ReportFilters
from .notices import notices_of

if TYPE_CHECKING:
    from ..auth.guards import Guard


def customer_file(context: Context, account: AccountView, guard: "Guard") -> CustomerFile:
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
    cases = guard.allows("cases")
    return {
        **account,
        "on_tables": plain(on_tables),
        "at_tables": at_tables,
        "history": _history(context, customer) if guard.allows("reports") else None,
        "disputes": find_disputes(context, DisputeFilters(customer=customer)) if cases else None,
        "notices": notices_of(context, customer) if cases else None,
    }


def _history(context: Context, customer: str) -> list[SafeguardView]:
    rows = run_report(context, SAFEGUARDS, ReportFilters(customer=customer))
    return cast(list[SafeguardView], list(rows))
