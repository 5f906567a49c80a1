"""What dealers paid or collected in error, with the open mispays first."""

from collections.abc import Iterator

from ...projections.mispays import queries
from .report import PERIOD, Column, Definition, Report, Row, summed


def _rows(report: Report) -> Iterator[Row]:
    for row in report.select(queries.mispays):
        difference, reason = row["owed"] - row["paid"], row["reason"]
        yield row | {
            "difference": difference,
            "still_open": difference if row["status"] == "open" else 0,
            "reason": reason and report.context.texts.notes([reason]).get(reason, "(erased)"),
        }


MISPAYS = Definition(
    "mispays",
    "Mispays",
    (
        Column("time", "time"),
        Column("gaming_day", "day"),
        *map(Column, ("status", "table", "coup", "customer", "dealer")),
        *(Column(name, "money") for name in ("owed", "paid", "difference")),
        *summed("still_open"),
        Column("recorded_by"),
        Column("closed_by"),
        Column("reason", "text"),
        Column("event", "count"),
    ),
    (*PERIOD, "table", "customer"),
    _rows,
)
