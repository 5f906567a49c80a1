"""CSV, TSV and the like.

csv.Sniffer is misled by titles above the headers and by commas inside cells. So the text is
offered once for each separator, and the caller keeps the reading in which it finds its headers.
"""

import csv
import re
from collections.abc import Iterator
from functools import partial

from ...domain.refusal import BadInput
from .sheet import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Row, Sheet, check_limit

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
#: Each unclosed quote makes the lines after it be read again. This bounds that work.
_MAX_LINES_REREAD = 4 * MAX_ROWS

csv.field_size_limit(MAX_BYTES)


def delimited_sheets(text: str, encoding: str) -> list[Sheet]:
    separators = _SEPARATORS
    # Excel takes its separator from a first line like "sep=;", and does not show that line.
    if stated := re.match(r'(?i)"?sep=([^"\n])"?[,;]*\n', text):
        separators = {stated[1]: _SEPARATORS.get(stated[1], repr(stated[1]))}
        text = text[stated.end() :]
    text = text.rstrip(",;\t \n")
    check_limit(text.count("\n") + 1, MAX_ROWS, "rows")
    lines = text.split("\n")
    return [
        Sheet(
            partial(_rows, lines, separator),
            f"text in {encoding}, separated by {name}",
            last_resort=separator == " " and not stated,
        )
        for separator, name in separators.items()
    ]


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    count = 0
    for number, cells in enumerate(_records(lines, separator), 1):
        count += len(cells)
        check_limit(count, MAX_CELLS, "cells")
        yield number, cells


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    at = reread = 0
    while at < len(lines):
        # The csv module has no columns aligned by runs of spaces, and no limit on a row's cells.
        if separator == " " and "  " in lines[at].strip():
            cells, used = re.split(" {2,}", lines[at].strip(), maxsplit=MAX_COLUMNS), 1
        elif '"' not in lines[at]:
            cells, used = lines[at].split(separator, MAX_COLUMNS), 1
        else:
            reader = read((lines[n] + "\n" for n in range(at, len(lines))), strict=True)
            try:
                cells, used = next(reader), reader.line_num
            except csv.Error:
                # Nor can it go on after a stray quote, which should spoil only its own line.
                cells, used = next(read([lines[at]])), 1
                reread += reader.line_num
                if reread > _MAX_LINES_REREAD:
                    raise BadInput(
                        "bad_csv", f"line {at + 1} and many before it leave a quote open"
                    ) from None
        at += used
        yield cells
