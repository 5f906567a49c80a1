"""Each person's cash for a gaming day, from the cash log's own queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from ....domain.casework.filings import ReportFiled
from ....projections.cash import queries
from ....projections.query import Scope
from ...context import Context
from ...replies.cash_reports import CashTransferView


def report_id(customer: str, day: date) -> str:
    return f"{customer}.{day}"


def person_and_day(report: str) -> tuple[str, date]:
    customer, _, day = report.partition(".")
    return customer, date.fromisoformat(day)


@dataclass(frozen=True)
class PersonsCash:
    """What has since been reversed is left out."""

    customer: str
    day: date
    categories: tuple[queries.CashCategory, ...] = ()

    @property
    def report(self) -> str:
        return report_id(self.customer, self.day)

    @property
    def transfers(self) -> set[str]:
        return {transfer for one in self.categories for transfer in one["transfers"]}

    def total(self, direction: str) -> int:
        return sum(int(one["amount"]) for one in self.categories if one["direction"] == direction)

    def above(self, threshold: int) -> "PersonsCash":
        """The part to report. Cash in and cash out are judged apart, and never netted."""
        kept = (one for one in self.categories if self.total(one["direction"]) > threshold)
        return PersonsCash(self.customer, self.day, tuple(kept))

    def differs_from(self, filed: ReportFiled) -> bool:
        return self.above(filed.threshold).transfers != set(filed.transfers)


def everyones_cash(context: Context, scope: Scope) -> Iterator[PersonsCash]:
    rows = queries.by_category(context.database, scope)
    for (customer, day), some in groupby(rows, lambda row: (row["customer"], row["gaming_day"])):
        yield PersonsCash(customer, day, tuple(some))


def cash_of(context: Context, report: str, position: int) -> PersonsCash:
    """A guest who has been identified has none: theirs is the customer's."""
    customer, day = person_and_day(report)
    found = list(everyones_cash(context, Scope(position, day, day, customer=customer)))
    return next((one for one in found if one.customer == customer), PersonsCash(customer, day))


def transfer_view(context: Context, row: queries.CashTransaction) -> CashTransferView:
    return {
        "transfer": row["transfer"],
        "time": context.local(row["time"]),
        "direction": "in" if row["cash_in"] else "out",
        "category": row["kind"],
        "amount": context.money.plain(row["cash_in"] or row["cash_out"]),
        "table": row["table_name"],
        "guest": row["guest"],
        "reference": row["reference"],
        "actor": row["actor"],
    }


def whole_log(context: Context) -> int:
    """The last position. A report that stopped short of a damaged event could omit cash."""
    reach = context.follower.catch_up()
    if reach.damage:
        raise reach.damage
    return reach.position
