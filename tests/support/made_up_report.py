"""A report with a column of every kind, and whatever rows a test gives it."""

import io
from datetime import UTC, date, datetime
from decimal import Decimal

from croupier.application.queries.filters import ReportFilters
from croupier.application.reports.catalogue import run_report
from croupier.application.reports.report import PERIOD, Column, Definition
from croupier.interfaces.exports.formats import FORMATS

COLUMNS = (
    Column("reference"),
    Column("name", "text"),
    Column("amount", "money", total=True),
    Column("coups", "count", total=True),
    Column("hold", "percent"),
    Column("time", "time"),
    Column("gaming_day", "day"),
    Column("flagged", "flag"),
    Column("offers", "detail"),
)


def row(**given):
    return {
        "reference": "007",
        "name": "Simulated",
        "amount": 123_456,
        "coups": 2,
        "hold": Decimal("31.25"),
        "time": datetime(2026, 3, 14, 22, 40, 5, 999_999, tzinfo=UTC),
        "gaming_day": date(2026, 3, 14),
        "flagged": True,
        "offers": [],
        **given,
    }


def written(house, form, rows, columns=COLUMNS, **filters):
    definition = Definition("made-up", "Made up", columns, (*PERIOD, "table"), lambda _: rows)
    out = io.BytesIO()
    FORMATS[form].write(run_report(house.context, definition, ReportFilters(**filters)), out)
    out.seek(0)
    return out
