"""The JSON schemas of reports' rows, made from their columns."""

from typing import Any

from ...application.reports.catalogue import REPORTS
from ...application.reports.report import Kind

Schema = dict[str, Any]

_VALUES: dict[Kind, Schema] = {
    "id": {"type": "string"},
    "text": {"type": "string"},
    "money": {"type": "string", "description": "A decimal amount, such as -137.00."},
    "count": {"type": "integer"},
    "percent": {"type": "string", "description": "A percentage, such as 1.06."},
    "time": {"type": "string", "format": "date-time"},
    "day": {"type": "string", "format": "date"},
    "flag": {"type": "boolean"},
    "detail": {"type": "array", "items": {"type": "object", "additionalProperties": True}},
}


def row_name(report: str) -> str:
    """``cash-log`` has ``CashLogRow``."""
    return f"{report.title().replace('-', '')}Row"


def row_schemas() -> dict[str, Schema]:
    return {
        row_name(report.name): {
            "title": row_name(report.name),
            "description": f"A row of the report `{report.name}`.",
            "type": "object",
            "properties": {
                column.name: {"anyOf": [_VALUES[column.kind], {"type": "null"}]}
                for column in report.columns
            },
            "required": [column.name for column in report.columns],
        }
        for report in REPORTS.values()
    }


def any_row() -> Schema:
    """The widest rows come first, because a generated client takes the first that fits."""
    reports = sorted(REPORTS.values(), key=lambda report: -len(report.columns))
    return {"anyOf": [{"$ref": f"#/components/schemas/{row_name(one.name)}"} for one in reports]}
