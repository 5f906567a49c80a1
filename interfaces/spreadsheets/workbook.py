"""xlsx. A workbook is measured before it is opened, since a small one can fill all memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache, partial
from typing import IO, Any
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...domain.refusal import BadInput
from .sheet import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    Row,
    Sheet,
    cell,
    check_limit,
    quoted,
)

_MAX_PARTS = 2_000
_CHUNK = 1 << 18
_SHORT_STRING = 100
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


def workbook_sheets(data: bytes, wanted: str | None) -> list[Sheet]:
    try:
        _measure(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [s.name for s in found if s.visible == SheetVisibleEnum.Visible]
        else:
            names = [s.name for s in found if s.name.casefold() == wanted.casefold()]
        grids = {n: book.get_sheet_by_name(n).to_python(skip_empty_area=False) for n in names}
    except BaseException as error:
        # A panic in the library's Rust is no Exception, and its class cannot be imported.
        if isinstance(error, _DAMAGE) or type(error).__name__ == "PanicException":
            raise BadInput("bad_workbook", "the workbook is damaged; save it again") from None
        raise
    if not names:
        listed = ", ".join(quoted(sheet.name) for sheet in found[:20])
        raise BadInput("unknown_sheet", f"the sheets are {listed}; name one with --sheet")
    return [
        Sheet(partial(_rows, grid), f"xlsx, sheet {quoted(name)}", name=name)
        for name, grid in grids.items()
    ]


def _rows(grid: list[list[Any]]) -> Iterator[Row]:
    for number, values in enumerate(grid, 1):
        yield number, [value if type(value) is str else cell(value) for value in values]


def _measure(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        names = {part.filename.lower().replace("\\", "/") for part in parts}
        if "xl/workbook.xml" not in names or names & {"xl/workbook.bin", "content.xml"}:
            raise BadInput(
                "unknown_format", "the file is a zip but not xlsx; save it as CSV or xlsx"
            )
        check_limit(len(parts), _MAX_PARTS, "parts in its workbook")
        check_limit(
            sum(part.file_size for part in parts), MAX_UNPACKED_BYTES, "bytes when unpacked"
        )
        size_check = _SizeCheck()
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            part.file_size = MAX_UNPACKED_BYTES + _CHUNK  # The size it declares may be false.
            with archive.open(part) as stream:
                size_check.read(stream, is_xml=part.filename.lower().endswith(".xml"))


class _SizeCheck:
    """Counts what calamine would allocate, since it has no limit of its own.

    It fills the whole rectangle up to a sheet's furthest value, and copies each shared string.
    """

    def __init__(self) -> None:
        self._bytes = self._cells = self._tags = self._strings = 0
        self._long: dict[str, int] = {}

    def read(self, stream: IO[bytes], *, is_xml: bool) -> None:
        self._row = self._column = self._height = self._width = self._string_at = 0
        self._reference: str | None = None
        self._shared = False
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.StartDoctypeDeclHandler = self._doctype
        if self._long:
            parser.CharacterDataHandler = self._text
        while chunk := stream.read(_CHUNK):
            self._bytes += len(chunk)
            self._tags += chunk.count(b"<")
            check_limit(self._bytes, MAX_UNPACKED_BYTES, "bytes when unpacked")
            check_limit(self._tags // 6, MAX_CELLS, "cells")
            is_xml = is_xml or b"sheetData" in chunk
            if is_xml:
                parser.Parse(chunk)
            check_limit(self._height, MAX_ROWS, "rows")
            check_limit(self._width, MAX_COLUMNS, "columns")
            check_limit(self._cells + self._height * self._width, MAX_CELLS, "cells")
        self._cells += self._height * self._width
        if self._string_at:
            self._end_string()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            self._reference = reference = attributes.get("r")
            self._column = (
                _column(reference.rstrip("0123456789")) if reference else self._column + 1
            )
            self._shared = attributes.get("t") == "s"
        elif tag in ("v", "is"):
            if self._column > self._width:
                self._width = self._column
            reference = self._reference
            row = int(reference.lstrip(_LETTERS)) if reference else self._row
            if row > self._height:
                self._height = row
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif tag == "si":
            if self._string_at:
                self._end_string()
            self._string_at = self._parser.CurrentByteIndex
        elif tag == "sst":
            check_limit(int(attributes.get("uniqueCount", 0)), MAX_CELLS, "cells")

    def _end_string(self) -> None:
        length = self._parser.CurrentByteIndex - self._string_at
        if length > _SHORT_STRING:
            self._long[str(self._strings)] = length
        self._strings += 1

    def _text(self, text: str) -> None:
        if self._shared:
            self._bytes += self._long.get(text.strip().lstrip("0") or "0", 0)
            self._shared = text.isspace()

    def _doctype(self, *_: object) -> None:
        raise ValueError("a workbook declares no document type")


_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


@cache
def _place(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + _LETTERS.index(letter) % 26 + 1
    return number


def _column(letters: str) -> int:
    return _place(letters) if len(letters) <= 3 else MAX_COLUMNS + 1
