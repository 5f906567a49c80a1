"""The reports by name."""

from ...domain.refusal import BadInput, NotFound
from ..context import Context
from ..filters import ReportFilters
from .ledger import LEDGER
from .report import Definition, Report
from .rotation import BANK_HISTORY, OFFERS, ROTATION, SHOE_HOLDERS

REPORTS: dict[str, Definition] = {
    definition.name: definition
    for definition in (LEDGER, ROTATION, OFFERS, BANK_HISTORY, SHOE_HOLDERS)
}


def run_report(context: Context, name: str, filters: ReportFilters) -> Report:
    definition = REPORTS.get(name.replace("_", "-"))
    if definition is None:
        raise NotFound("unknown_report", f"the reports are {', '.join(REPORTS)}")
    for given in filters.model_dump(exclude_defaults=True):
        if given not in definition.filters:
            raise BadInput(
                "unknown_filter",
                f"{definition.name} has no filter {given}; it has {', '.join(definition.filters)}",
            )
    return Report(context, definition, filters, context.follower.catch_up())
