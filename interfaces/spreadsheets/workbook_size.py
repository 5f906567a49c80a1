"""Measuring an xlsx or ods workbook before it is opened, since a small one can fill all memory."""

import io
import re
import zipfile
from functools import cache
from typing import IO
from xml.parsers import expat

from ...domain.refusal import BadInput
from .sheet import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES, check_limit

_MAX_PARTS = 2_000
_CHUNK = 1 << 18
_SHORT_STRING = 100
_SHEET = re.compile(r"xl/worksheets/sheet\d+\.xml")
#: A cell's tag as spreadsheet programs write it, and the start of any cell's tag.
_USUAL_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"(?: [st]="\w+")*/?>')
_ANY_CELL = re.compile(rb"c(?<=[<:]c)[\s/>]")


def measure(data: bytes) -> str:
    """Refuses a workbook that is past a limit. Gives its kind: xlsx or ods."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        names = {part.filename.lower().replace("\\", "/") for part in parts}
        kinds = names & {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
        if kinds not in ({"xl/workbook.xml"}, {"content.xml"}):
            raise BadInput(
                "unknown_format", "the file is a zip but not xlsx or ods; save it as CSV or xlsx"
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
            name = part.filename.lower()
            with archive.open(part) as stream:
                if _SHEET.fullmatch(name) and size_check.is_usual_sheet(stream):
                    continue
            with archive.open(part) as stream:
                size_check.read(stream, is_xml=name.endswith(".xml") and "content.xml" not in kinds)
            if name == "content.xml":
                with archive.open(part) as stream:
                    _OdsSizeCheck().read(stream)
    return "ods" if "content.xml" in kinds else "xlsx"


class _SizeCheck:
    """Counts what calamine would allocate, since it has no limit of its own.

    It fills the whole rectangle up to a sheet's furthest value, and copies each shared string.
    """

    def __init__(self) -> None:
        self._bytes = self._cells = self._tags = self._strings = 0
        self._long: dict[str, int] = {}

    def is_usual_sheet(self, stream: IO[bytes]) -> bool:
        """Counts a sheet by its cells' addresses, which is much quicker than parsing it.

        False, with nothing counted, if a cell is written another way or a limit may be passed.
        """
        size, height, width, rest = self._bytes, 0, 0, b""
        longest = max(self._long.values(), default=0)
        while chunk := stream.read(_CHUNK):
            text, mark, rest = (rest + chunk).rpartition(b"<")
            cells, rest = _USUAL_CELL.findall(text), mark + rest
            if len(cells) != len(_ANY_CELL.findall(text)) or len(rest) > _CHUNK or b"\0" in text:
                return False
            if cells:
                columns, rows = map(set, zip(*cells, strict=True))
                height = max(height, *map(int, rows))
                width = max(width, *(_column(letters.decode()) for letters in columns))
            size += len(chunk) + longest * len(cells)
            if size > MAX_UNPACKED_BYTES:
                return False
        area = self._cells + height * width
        if height > MAX_ROWS or width > MAX_COLUMNS or area > MAX_CELLS or _ANY_CELL.search(rest):
            return False
        self._bytes, self._cells = size, area
        return True

    def read(self, stream: IO[bytes], *, is_xml: bool) -> None:
        self._row = self._column = self._height = self._width = self._string_at = 0
        self._reference: str | None = None
        self._shared = False
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.StartDoctypeDeclHandler = _refuse_doctype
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
            _check_area(self._height, self._width, self._cells)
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


_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


@cache
def _place(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + _LETTERS.index(letter) % 26 + 1
    return number


def _column(letters: str) -> int:
    return _place(letters) if len(letters) <= 3 else MAX_COLUMNS + 1


class _OdsSizeCheck:
    """An ods sheet says how often a row or cell repeats, and calamine makes each copy."""

    def __init__(self) -> None:
        self._cells = self._bytes = self._copies = 0
        self._row = self._rows = self._column = self._height = self._width = 0

    def read(self, stream: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.ParseFile(stream)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._cells += self._height * self._width
            self._row = self._height = self._width = 0
        elif tag == "table:table-row":
            self._rows = max(1, int(attributes.get("table:number-rows-repeated", 1)))
            self._row, self._column = self._row + self._rows, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            columns = max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self._column, self._copies = self._column + columns, columns * self._rows
            if values := [v for k, v in attributes.items() if "value" in k or "formula" in k]:
                self._height, self._width = self._row, max(self._width, self._column)
                _check_area(self._height, self._width, self._cells)
                self._add_text(max(map(len, values)))
        elif tag == "text:s":
            self._add_text(max(1, int(attributes.get("text:c", 1))))

    def _add_text(self, length: int) -> None:
        self._bytes += length * self._copies if length > 1 else 0
        check_limit(self._bytes, MAX_UNPACKED_BYTES, "bytes when unpacked")


def _check_area(height: int, width: int, cells_before: int) -> None:
    check_limit(height, MAX_ROWS, "rows")
    check_limit(width, MAX_COLUMNS, "columns")
    check_limit(cells_before + height * width, MAX_CELLS, "cells")


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a workbook declares no document type")
