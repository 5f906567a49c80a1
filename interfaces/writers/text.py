"""Reports as text: a terminal table, CSV, JSON and JSON Lines. Each is written row by row."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from ...application.reports.report import Column, Report
from .columns import aligned

NO_ACTIVITY = "No activity"


def flat_columns(report: Report) -> list[Column]:
    return list(report.flat().definition.columns)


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
            return f"{report.context.calendar.local(value):%Y-%m-%d %H:%M:%S}"
        case "flag":
            return "yes" if value else "no"
    return str(value)


def readable_rows(report: Report) -> Iterator[list[str]]:
    """The rows and then, if there are any and a column is summed, the totals."""
    columns = flat_columns(report)
    totals: dict[str, int] = {}
    for row in report.flat().raw():
        for column in columns:
            if column.total:
                totals[column.name] = totals.get(column.name, 0) + int(row[column.name] or 0)
        yield [readable(report, column, row[column.name]) for column in columns]
    if totals:
        yield [
            "Total",
            *(readable(report, column, totals.get(column.name)) for column in columns[1:]),
        ]


def write_table(report: Report, out: TextIO) -> None:
    columns, rows = flat_columns(report), readable_rows(report)
    first = next(rows, None)
    if first is None:
        out.write(f"{NO_ACTIVITY}\n")
        return
    right = {number for number, column in enumerate(columns) if column.is_number}
    for line in aligned([column.heading for column in columns], chain([first], rows), right):
        out.write(line + "\n")


def write_csv(report: Report, out: TextIO) -> None:
    columns, writer = flat_columns(report), csv.writer(out)
    writer.writerow(column.name for column in columns)
    writer.writerows(
        [_csv_cell(column, row[column.name]) for column in columns] for row in report.flat()
    )


def _csv_cell(column: Column, value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    # A spreadsheet would run such text as a formula.
    if column.kind == "text" and value and value.lstrip()[:1] in tuple("=+-@＝＋－＠"):
        return f"'{value}"
    return value


def write_json(rows: Iterable[Any], out: TextIO) -> None:
    opening = "[\n"
    for row in rows:
        out.write(opening + json.dumps(row))
        opening = ",\n"
    out.write("[]\n" if opening == "[\n" else "\n]\n")


def write_jsonl(rows: Iterable[Any], out: TextIO) -> None:
    for row in rows:
        out.write(json.dumps(row) + "\n")
