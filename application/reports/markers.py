"""The register of markers, with the age of what is owed."""

from collections.abc import Iterator
from math import inf

from ...projections.markers import queries
from .report import PERIOD, Column, Definition, Report, Row

#: For each column of the ageing: the greatest age in days that it takes, and its heading.
_AGES = {
    "up_to_30_days": (30, "Up to 30 days"),
    "up_to_60_days": (60, "31 to 60 days"),
    "up_to_90_days": (90, "61 to 90 days"),
    "over_90_days": (inf, "Over 90 days"),
}


def _rows(report: Report) -> Iterator[Row]:
    today = report.context.calendar.day_of(report.generated)
    aged_on = min(report.filters.last_day, max(today, report.reach.open_day or today))
    for row in report.select(queries.register):
        age = (aged_on - row["owed_since"]).days
        column = next(name for name, (most, _) in _AGES.items() if age <= most)
        ageing = dict.fromkeys(_AGES, 0) | {column: row["owed"]}
        yield {**row, **ageing, "age": age if row["owed"] else None}


MARKERS = Definition(
    "markers",
    "Marker register",
    (
        *map(Column, ("marker", "customer", "table")),
        Column("issued", "time"),
        *map(Column, ("issued_by", "status", "replaces", "replaced_by")),
        # Not summed, since the rest of a part payment is on two markers.
        Column("amount", "money"),
        Column("paid", "money"),
        Column("written_off", "money"),
        Column("owed", "money", total=True),
        Column("age", "count", label="Age in days"),
        *(Column(name, "money", total=True, label=label) for name, (_, label) in _AGES.items()),
    ),
    (*PERIOD, "table", "customer"),
    _rows,
)
