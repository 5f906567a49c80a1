"""Patterns that prompt a review, worked out afresh from the record each time."""

from collections.abc import Iterator

from ..alerts.alert import Alert
from ..alerts.record import DEFAULT_THRESHOLD, GamingDay, days_on_record
from ..queries.filters import ReportFilters
from .report import PERIOD, Column, Definition, Report, Row

#: An alert lists this many of its latest coups.
MAX_LINKED = 1000


def _is_wanted(alert: Alert, filters: ReportFilters) -> bool:
    """A filter picks among the alerts. It never changes what is found."""
    if filters.customer and filters.customer not in alert.customers:
        return False
    return not (filters.table or filters.game) or any(
        filters.table in (None, table) and filters.game in (None, game)
        for table, game in alert.places
    )


def _row(alert: Alert) -> Row:
    coups, places = [coup.id for coup in alert.coups], alert.places
    return {
        "time": alert.time,
        "kind": alert.kind,
        "table": " ".join(sorted({table for table, _ in places})) or None,
        "game": " ".join(sorted({game for _, game in places})) or None,
        "customer": " ".join(alert.customers) or None,
        "coup_count": len(coups),
        "first_coup": coups[0] if coups else None,
        "last_coup": coups[-1] if coups else None,
        "explanation": alert.explanation,
        "coups": [{"coup": coup} for coup in coups[-MAX_LINKED:]],
    }


def _rows(report: Report) -> Iterator[Row]:
    context, filters = report.context, report.filters
    large = context.money.parse(filters.threshold or DEFAULT_THRESHOLD)
    for day in days_on_record(context, filters.first_day, filters.last_day):
        for alert in GamingDay(context, report.reach, day, large).alerts():
            if _is_wanted(alert, filters):
                yield {"gaming_day": day, "alert": alert.id_on(day), **_row(alert)}


ALERTS = Definition(
    "alerts",
    "Alerts",
    (
        Column("gaming_day", "day"),
        Column("time", "time"),
        Column("kind"),
        Column("table"),
        Column("game"),
        Column("customer"),
        Column("coup_count", "count"),
        Column("first_coup"),
        Column("last_coup"),
        Column("explanation", "text"),
        Column("coups", "detail"),
        Column("alert"),
    ),
    (*PERIOD, "table", "game", "customer", "threshold"),
    _rows,
    reading="alerts",
    default_threshold=DEFAULT_THRESHOLD,
)
