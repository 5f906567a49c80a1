"""Workbooks: xlsx, ods and xls."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.parsers import expat

import xlrd  # type: ignore[import-untyped]
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...domain.refusal import BadInput
from .sheet import MAX_CELLS, MAX_UNPACKED_BYTES, Row, Sheet, cell, check_limit, quoted
from .workbook_size import measure

_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError, struct.error),
    *(xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def workbook_sheets(data: bytes, wanted: str | None) -> list[Sheet]:
    is_zip = data.startswith(b"PK")
    try:
        kind = measure(data) if is_zip else _measure_xls(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [s.name for s in found if s.visible == SheetVisibleEnum.Visible]
        else:
            names = [s.name for s in found if s.name.casefold() == wanted.casefold()]
        grids = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in names}
    except BaseException as error:
        # A panic in the library's Rust is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        if is_zip:
            raise BadInput("bad_workbook", "the workbook is damaged; save it again") from None
        raise BadInput(
            "unknown_format",
            "the file is an .xls workbook that is damaged, a workbook with a password, or "
            "another kind of document; save it as CSV or xlsx",
        ) from None
    if not names:
        listed = ", ".join(quoted(sheet.name) for sheet in found[:20])
        raise BadInput("unknown_sheet", f"the sheets are {listed}; name one with --sheet")
    tops = {
        name: [value for row in grid[:5] for value in row[:50] if type(value) is str]
        for name, grid in list(grids.items())[:20]
    }
    return [
        Sheet(
            partial(_rows, grid),
            f"{kind}, sheet {quoted(name)}",
            name=name,
            names_elsewhere=[text for other in tops if other != name for text in tops[other]],
        )
        for name, grid in grids.items()
    ]


def _rows(grid: list[list[Any]]) -> Iterator[Row]:
    for number, values in enumerate(grid, 1):
        yield number, [value if type(value) is str else cell(value) for value in values]


def _measure_xls(data: bytes) -> str:
    """By xlrd, which reads one sheet at a time and makes no copies of empty cells or text."""
    cells = characters = 0
    with xlrd.open_workbook(
        file_contents=data, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    ) as book:
        for at in range(book.nsheets):
            sheet = book.sheet_by_index(at)
            cells += sheet.nrows * sheet.ncols
            check_limit(cells, MAX_CELLS, "cells")
            rows = map(sheet.row_values, range(sheet.nrows))
            characters += sum(len(value) for row in rows for value in row if type(value) is str)
            check_limit(characters, MAX_UNPACKED_BYTES, "bytes when unpacked")
            book.unload_sheet(at)
    return "xls"
