"""Reports as text: a terminal table, CSV, JSON and JSON Lines. Each is written row by row."""

import csv
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, TextIO

from ...application.reports.report import Column, Report
from .columns import aligned
from .readable import NO_ACTIVITY, flat_columns, readable_rows

#: Where a spreadsheet would start a formula. Many split a CSV file at semicolons or tabs, and then
#: take no notice of its quotes, so a cell can also start in the middle of a text.
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"\x00-\x1f\u200b\ufeff]*[-=+@＝＋－＠])')


def write_table(report: Report, out: TextIO) -> bool:
    columns, rows = flat_columns(report), readable_rows(report)
    first = next(rows, None)
    if first is None:
        out.write(f"{NO_ACTIVITY}\n")
        return False
    right = {number for number, column in enumerate(columns) if column.is_number}
    for line in aligned([column.heading for column in columns], chain([first], rows), right):
        out.write(line + "\n")
    return True


def write_csv(report: Report, out: TextIO) -> bool:
    columns, writer, any_rows = flat_columns(report), csv.writer(out), False
    writer.writerow(column.name for column in columns)
    for row in report.flat():
        writer.writerow([csv_cell(column, row[column.name]) for column in columns])
        any_rows = True
    return any_rows


def csv_cell(column: Column, value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    # Some ids, such as a deposit's reference, were typed too.
    if isinstance(value, str) and column.kind in ("id", "text") and _FORMULA.search(value):
        return _FORMULA.sub(r"\1'", value)
    return value


def write_json(rows: Iterable[Any], out: TextIO) -> bool:
    any_rows = False
    for row in rows:
        out.write((",\n" if any_rows else "[\n") + json.dumps(row))
        any_rows = True
    out.write("\n]\n" if any_rows else "[]\n")
    return any_rows


def write_jsonl(rows: Iterable[Any], out: TextIO) -> bool:
    any_rows = False
    for row in rows:
        out.write(json.dumps(row) + "\n")
        any_rows = True
    return any_rows
