"""A report as people read it: its cells, its totals, and the facts of the run."""

from collections.abc import Generator
from datetime import datetime
from typing import Any

from ...application.reports.report import PERIOD, Column, Report, Row

NO_ACTIVITY = "No activity"
TOTAL = "Total"


def flat_columns(report: Report) -> list[Column]:
    return list(report.flat().definition.columns)


def repeated_offset(local: datetime) -> str:
    """`` +01:00`` for a time that the clocks showed twice, and nothing for any other."""
    twice = local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset()
    return f" {local.isoformat()[-6:]}" if twice else ""


def readable(report: Report, column: Column, value: Any) -> str:
    """A raw value as people read it."""
    if value is None:
        return ""
    match column.kind:
        case "money":
            return report.context.money.show(int(value))
        case "percent":
            return f"{value:.2f}%"
        case "time":
            local = report.context.calendar.local(value)
            return f"{local:%Y-%m-%d %H:%M:%S}{repeated_offset(local)}"
        case "flag":
            return "yes" if value else "no"
    return str(value)


class Totals:
    """Sums the rows as they pass. A column with no figure in it has no total, rather than 0."""

    def __init__(self, columns: list[Column]) -> None:
        self._summed = [column.name for column in columns if column.total]
        self.sums: dict[str, int] = {}

    def add(self, row: Row) -> None:
        for name in self._summed:
            if row[name] is not None:
                self.sums[name] = self.sums.get(name, 0) + int(row[name])


def readable_rows(report: Report, totals: Totals | None = None) -> Generator[list[str], None, None]:
    """The rows and then, if anything was summed, the totals."""
    columns = flat_columns(report)
    totals = totals or Totals(columns)
    for row in report.flat().raw():
        totals.add(row)
        yield [readable(report, column, row[column.name]) for column in columns]
    if totals.sums:
        first, *rest = (readable(report, col, totals.sums.get(col.name)) for col in columns)
        yield [first or TOTAL, *rest]


def venue_of(report: Report) -> str:
    charter = report.context.charter
    return charter.name + (" (a simulation: no real money)" if charter.simulation else "")


def period_of(report: Report) -> str:
    filters = report.filters
    if filters.first_day == filters.last_day:
        return f"Gaming day {filters.first_day}"
    if filters.since and filters.until:
        return f"Gaming days {filters.since} to {filters.until}"
    if filters.since:
        return f"Gaming days from {filters.since}"
    return f"Gaming days up to {filters.until}" if filters.until else "The whole history"


def filters_of(report: Report) -> str:
    """The filters other than the period, if any."""
    given = report.filters.model_dump(exclude_defaults=True, exclude=set(PERIOD))
    return ", ".join(f"{name} {value}" for name, value in given.items())


def facts(report: Report) -> dict[str, str]:
    """What a file must say of itself to stand alone."""
    charter = report.context.charter
    return {
        "Venue": venue_of(report),
        "Period": period_of(report),
        "Filters": filters_of(report) or "None",
        "Currency": charter.currency,
        "Times": f"{charter.time_zone}; a gaming day starts at {charter.cutoff:%H:%M}",
        "Generated": report.generated.isoformat(" ", "seconds"),
        "Software": f"Croupier {report.software}",
        "Log position": str(report.position),
    }
