"""CSV and its kin. Each separator gives a reading, and the headers decide among them."""

import csv
import re
from collections.abc import Iterator
from functools import partial

from .sheet import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Row, Sheet, within

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_LINES_IN_A_ROW = 50


def delimited_sheets(text: str, encoding: str) -> list[Sheet]:
    separators = _SEPARATORS
    # A spreadsheet obeys this line and does not show it.
    if told := re.match(r'(?i)"?sep=([^"\n])"?[,;]*\n', text):
        separators, text = {told[1]: _SEPARATORS.get(told[1], repr(told[1]))}, text[told.end() :]
    text = text.rstrip(",;\t \n")
    within(text.count("\n") + 1, MAX_ROWS, "rows")
    lines = text.split("\n")
    return [
        Sheet(
            partial(_rows, lines, separator),
            f"text in {encoding}, separated by {name}",
            last_resort=separator == " " and not told,
        )
        for separator, name in separators.items()
    ]


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    at = number = count = 0
    while at < len(lines):
        line, used = lines[at], 1
        if separator == " " and "  " in line.strip():
            cells = re.split(" {2,}", line.strip(), maxsplit=MAX_COLUMNS)
        elif '"' in line:
            cells, used = _quoted(lines, at, separator)
        else:
            cells = line.split(separator, MAX_COLUMNS)
        at, number, count = at + used, number + 1, count + len(cells)
        within(count, MAX_CELLS, "cells")
        yield number, cells


def _quoted(lines: list[str], at: int, separator: str) -> tuple[list[str], int]:
    """A record, and how many lines it takes. A stray quote must not swallow the rows below it."""
    ahead = lines[at : at + _LINES_IN_A_ROW]
    for strict, source in ((True, ahead), (False, ahead[:1])):
        reader = csv.reader(
            (line + "\n" for line in source),
            delimiter=separator,
            skipinitialspace=True,
            strict=strict,
        )
        try:
            return next(reader), reader.line_num
        except csv.Error:
            continue
    return lines[at].split(separator, MAX_COLUMNS), 1
