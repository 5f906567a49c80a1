"""Reading a list with named columns. list_kinds.py says how a kind of list is declared."""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from ...domain.money import Currency
from ...domain.refusal import BadInput
from . import cell_types
from .files import read_sheets
from .header_row import HeaderRow, header_key
from .list_headers import Places, find_columns, left_out
from .list_kinds import BadCell, BadRow, ColumnCells, ListKind, ListOptions, ReadList
from .sheet import quoted
from .text import folded

_TOTAL = re.compile(r"\W*(?:(?:grand|sub|control)\W?)?(?:totals?|summe|gesamt|合计|合計)\b|sum\W*$")
_FOOTER = re.compile(
    r"[-=_*#`]{2}|# |(?:generated|exported|printed|created|prepared|report|end of|confidential)\b"
    r"|(?:source|notes?):|page \d|\(?\d+ (?:rows?|records?|entries)"
)
_MONEY_HEADER = re.compile(
    r"balance|\bbal\b|amount|\bamt\b|debt|\bowe|owing|credit|debit|deposit|marker|money|funds|cash"
    r"|wallet|outstanding|saldo|solde|[€£¥$]"
)
_MONEY_CELL = re.compile(
    r"[-(]?\d[\d,.' ]*[.,]\d\d\)?$(?<!\d\.\d\d\.\d\d)|.{0,3}[€£¥$] ?\d|.*\d ?€$"
)
_CELLS_SAMPLED = 1_000

_Rows = dict[int, list[str]]


def read_list(
    data: bytes, kind: ListKind, options: ListOptions, money: Currency, today: date
) -> ReadList:
    """Raises BadInput where the whole file is unclear. A fault in one row makes a bad row."""
    sheets = read_sheets(data, encoding=options.encoding, sheet=options.sheet)
    top, places = find_columns(sheets, kind, options)
    columns = {role: [top.headers[at].strip() for at in found] for role, found in places.items()}
    read = ReadList(top.sheet.format, columns, [])
    of_amounts = [
        at
        for column in kind.columns
        if column.type is cell_types.amount
        for at in places.get(column.role, ())
    ]
    rows, totals = _sort_rows(top, of_amounts, read)
    read.ignored_columns = list(_ignored(top, places, rows, kind, options))
    amounts = [row[at] for row in rows.values() for at in of_amounts if row[at]]
    values: dict[int, dict[str, Any]] = {number: {} for number in rows}
    for column in kind.columns:
        for at in places.get(column.role, ()):
            header = top.headers[at].strip()
            cells = {
                number: row[at]
                for number, row in rows.items()
                if not cell_types.is_empty(row[at], column.type)
            }
            read_cell = column.type(ColumnCells(header, cells, options, money, today, amounts))
            stated = {
                n: row[at] for n, row in totals.items() if at in of_amounts and row[at].strip()
            }
            found = {}
            for number, cell in (cells | stated).items():
                try:
                    found[number] = read_cell(cell)
                except BadCell as fault:
                    read.bad_rows.append(BadRow(number, f"{header} {quoted(cell)} {fault}"))
            if stated and len(found) == len(cells) + len(stated):
                read.bad_rows += _wrong_totals(header, found, stated, money)
            for number in cells.keys() & found.keys():
                if column.repeats:
                    values[number].setdefault(column.role, []).append(found[number])
                else:
                    values[number][column.role] = found[number]
    _keep_good_rows(values, kind, read)
    return read


def _sort_rows(top: HeaderRow, of_amounts: list[int], read: ReadList) -> tuple[_Rows, _Rows]:
    """The rows of data and the rows of totals, each as wide as the headers."""
    rows: _Rows = {}
    totals: _Rows = {}
    width, named = len(top.headers), sum(1 for header in top.headers if header.strip())
    first_header = next(header_key(header) for header in top.headers if header.strip())
    for number, cells in top.sheet.rows():
        filled = [at for at, cell in enumerate(cells or ()) if cell.strip()]
        if number <= top.number or not cells or not filled:
            continue
        first, padded = folded(cells[filled[0]]), cells + [""] * (width - len(cells))
        words = [at for at in filled if at not in of_amounts]
        if header_key(first) == first_header and padded[:width] == top.headers:
            read.notes.append(f"Row {number} repeats the headers, and is left out.")
        elif filled[-1] >= width:
            problem = "it has more cells than there are headers; is a separator not in quotes?"
            read.bad_rows.append(BadRow(number, problem))
        elif not words or (_TOTAL.match(first) and all(padded[at].isdecimal() for at in words[1:])):
            totals[number] = padded
            read.notes.append(f"Row {number} is taken for a row of totals.")
        elif (len(filled) == 1 and _FOOTER.match(first)) or not re.search(
            r"[^-=_+ ]", "".join(cells)
        ):
            read.notes.append(f"Row {number} is taken for a remark, and is left out.")
        elif len(filled) == 1 < named and (len(cells) == 1 or (rows and number - 1 not in rows)):
            problem = f"{quoted(cells[filled[0]])} stands alone; delete it if it is a remark"
            read.bad_rows.append(BadRow(number, problem))
        else:
            rows[number] = padded
    return rows, totals


def _wrong_totals(
    header: str, amounts: Mapping[int, int], totals: Mapping[int, str], money: Currency
) -> Iterator[BadRow]:
    """A total is of the whole column, or of the rows since the total before it."""
    whole, part = sum(amount for row, amount in amounts.items() if row not in totals), 0
    for row, amount in sorted(amounts.items()):
        if row in totals and amount not in (whole, part):
            problem = f"it has only a total, {money.show(amount)}, but {header} comes to"
            yield BadRow(row, f"{problem} {money.show(whole)}")
        part = 0 if row in totals else part + amount


def _ignored(
    top: HeaderRow, places: Places, rows: _Rows, kind: ListKind, options: ListOptions
) -> Iterator[str]:
    """The headers of the unknown columns. One that seems to matter must be left out by name."""
    used, unwanted = set().union(*places.values()), left_out(top.headers, options)
    has_money = any(column.type is cell_types.amount for column in kind.columns)
    for at, header in enumerate(top.headers):
        cells = [] if at in used else [row[at].strip() for row in rows.values() if row[at].strip()]
        if not cells:
            continue
        header = header.strip() or f"#{at + 1}"
        yield header
        sample = [folded(cell) for cell in list(dict.fromkeys(cells))[:_CELLS_SAMPLED]]
        words = folded(header).replace("_", " ")
        if at in unwanted:
            continue
        if has_money and (_MONEY_HEADER.search(words) or any(map(_MONEY_CELL.match, sample))):
            seems = "seems to hold money"
        elif kind.never_ignored and re.search(kind.never_ignored, "\n".join([words, *sample])):
            seems = "seems to matter"
        else:
            continue
        raise BadInput(
            "unread_column",
            f"the column {quoted(header)} {seems}, and has no role; "
            f"give --column ROLE={quoted(header)} or --ignore-column {quoted(header)}",
        )


def _keep_good_rows(values: dict[int, dict[str, Any]], kind: ListKind, read: ReadList) -> None:
    bad = {each.row for each in read.bad_rows}
    for number, row in values.items():
        if number in bad:
            continue
        if lacks := [group[0] for group in kind.needs if row.keys().isdisjoint(group)]:
            problem = f"it has no {' and no '.join(lacks).replace('_', ' ')}"
            read.bad_rows.append(BadRow(number, problem))
        else:
            read.rows[number] = row
    read.bad_rows.sort()
    if not read.rows and not read.bad_rows:
        raise BadInput("empty_file", "the file has no rows below its headers")
