"""The reports by name."""

from ...domain.refusal import BadInput, NotFound
from ..context import Context
from ..queries.filters import ReportFilters
from .access import ACCESS
from .alerts import ALERTS
from .balances import CUSTOMER_BALANCES, DAILY, STATEMENT, TRIAL_BALANCE
from .cash_log import CASH_LOG, CASH_TRANSACTIONS
from .ledger import LEDGER
from .markers import MARKERS
from .mispays import MISPAYS
from .oversight import CHANGES, VOIDS
from .report import Definition, Report
from .results import LEVIES, TABLES, TURNOVER
from .rotation import BANK_HISTORY, OFFERS, ROTATION, SHOE_HOLDERS
from .safeguards import SAFEGUARDS

REPORTS: dict[str, Definition] = {
    definition.name: definition
    for definition in (
        LEDGER,
        TRIAL_BALANCE,
        STATEMENT,
        DAILY,
        CUSTOMER_BALANCES,
        TABLES,
        TURNOVER,
        LEVIES,
        CASH_LOG,
        CASH_TRANSACTIONS,
        MARKERS,
        VOIDS,
        MISPAYS,
        CHANGES,
        SAFEGUARDS,
        ROTATION,
        OFFERS,
        BANK_HISTORY,
        SHOE_HOLDERS,
        ACCESS,
        ALERTS,
    )
}


def definition_of(name: str) -> Definition:
    definition = REPORTS.get(name.replace("_", "-"))
    if definition is None:
        raise NotFound("unknown_report", f"the reports are {', '.join(REPORTS)}")
    return definition


def run_report(context: Context, definition: Definition, filters: ReportFilters) -> Report:
    for given in filters.model_dump(exclude_defaults=True):
        if given not in definition.filters:
            raise BadInput(
                "unknown_filter",
                f"{definition.name} has no filter {given}; it has {', '.join(definition.filters)}",
            )
    return Report(context, definition, filters, context.follower.catch_up())
