"""A report as people read it: its cells, its totals, and the facts of the run."""

from collections import defaultdict
from collections.abc import Generator
from datetime import date, datetime
from typing import Any

from ...application.reports.report import PERIOD, Column, Group, Report, Row
from .code_words import code_list, in_words

NO_ACTIVITY = "No activity"
TOTAL = "Total"
NET = "Net"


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
    return in_words(column, str(value))


class Totals:
    """Sums the rows as they pass. A column with no figure in it has no total, rather than 0."""

    def __init__(self, columns: list[Column]) -> None:
        self._summed = [column.name for column in columns if column.total]
        self.sums: dict[str, int] = {}

    def add(self, row: Row) -> None:
        for name in self._summed:
            if row[name] is not None:
                self.sums[name] = self.sums.get(name, 0) + int(row[name])


class Foot:
    """The lines below a report's rows: any subtotals, the total, and one account's net change."""

    def __init__(self, report: Report) -> None:
        self._report, self._columns = report, flat_columns(report)
        self._total = Totals(self._columns)
        self._groups = defaultdict[Group, Totals](lambda: Totals(self._columns))
        self._days: set[date | None] = set()

    def add(self, row: Row) -> None:
        self._total.add(row)
        self._days.add(row.get("gaming_day"))
        if group_of := self._report.definition.group_of:
            self._groups[group_of(row)].add(row)

    def lines(self) -> dict[str, dict[str, int]]:
        """By each line's label, its figures by column. There is no line if nothing was summed."""
        sums, groups = self._total.sums, sorted(self._groups, key=lambda one: one.not_summed)
        lines = {
            group.label: self._shown(self._groups[group].sums, [group])
            for group in groups
            if len(groups) > 1
        }
        if sums:
            lines[TOTAL] = self._shown(sums, groups)
        if self._report.filters.account and "debit" in sums:
            gain = sums["credit"] - sums["debit"]
            lines[NET] = {"debit": -gain, "credit": gain}
        return lines

    def _shown(self, sums: dict[str, int], groups: list[Group]) -> dict[str, int]:
        left_out = {name for group in groups for name in group.not_summed}
        if len(self._days) > 1:
            left_out |= {column.name for column in self._columns if column.one_day_only}
        return {name: total for name, total in sums.items() if name not in left_out}


def readable_rows(report: Report, foot: Foot | None = None) -> Generator[list[str], None, None]:
    """The rows, and then the lines of the foot."""
    columns, foot = flat_columns(report), foot or Foot(report)
    for row in report.flat().raw():
        foot.add(row)
        yield [readable(report, column, row[column.name]) for column in columns]
    for label, sums in foot.lines().items():
        first, *rest = (readable(report, column, sums.get(column.name)) for column in columns)
        yield [first or label, *rest]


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
    worded = {name: code_list(given[name]).lower() for name in ("game", "kind") if name in given}
    return ", ".join(f"{name} {value}" for name, value in (given | worded).items())


def threshold_of(report: Report) -> dict[str, str]:
    """The fact ``Threshold``, for a report that looks for large sums."""
    money, threshold = report.context.money, report.threshold
    return {"Threshold": money.show(money.parse(threshold, least=0))} if threshold else {}


def facts(report: Report) -> dict[str, str]:
    """What a file must say of itself to stand alone."""
    charter = report.context.charter
    return {
        "Venue": venue_of(report),
        "Period": period_of(report),
        "Filters": filters_of(report) or "None",
        **threshold_of(report),
        "Currency": charter.currency,
        "Times": f"{charter.time_zone}; a gaming day starts at {charter.cutoff:%H:%M}",
        "Generated": report.generated.isoformat(" ", "seconds"),
        "Software": f"Croupier {report.software}",
        "Log position": str(report.position),
    }
