"""A file's bytes as sheets. Its kind is told from its content, since names often mislead."""

import re
from collections.abc import Callable

import puremagic

from ...domain.refusal import BadInput
from .decoding import decode
from .delimited import delimited_sheets
from .sheet import MAX_BYTES, Sheet, check_limit
from .workbook import workbook_sheets

#: Only these answers of puremagic are believed: it takes a CSV that starts "P1," for a picture.
_OTHER_KINDS = {
    ".pdf": "a PDF",
    ".gz": "compressed with gzip",
    ".db": "an SQLite database",
    ".png": "a picture",
    ".jpeg": "a picture",
}


def read_sheets(
    data: bytes,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    likely_words: str = "",
    read_text: Callable[[str, str], list[Sheet]] = delimited_sheets,
) -> list[Sheet]:
    """A workbook's sheets, or the possible readings of a text.

    ``likely_words`` helps to detect the encoding: see ``decode``. ``read_text`` is given the text
    and the name of its encoding, and lets a caller accept more than CSV.
    """
    check_limit(len(data), MAX_BYTES, "bytes")
    kinds = _extensions(data)
    if kinds & {".xlsx", ".ods", ".doc"}:  # An xls workbook starts as a Word document does.
        return workbook_sheets(data, sheet)
    if sheet is not None:
        raise BadInput("unknown_sheet", "only a workbook has sheets; leave out --sheet")
    for extension, kind in _OTHER_KINDS.items():
        if extension in kinds:
            raise _unreadable(kind)
    text, encoding = decode(data, encoding, likely_words)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\x1a")
    if not text or text.isspace():
        raise BadInput("empty_file", "the file is empty")
    # puremagic knows neither the bare <table> that some systems export, nor binary data as such.
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", text):
        raise _unreadable("HTML or XML")
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > 20:
        raise _unreadable("not text")
    return read_text(text, encoding)


def _extensions(data: bytes) -> set[str]:
    """The usual extensions of the files that start with these bytes."""
    try:
        return {match.extension for match in puremagic.magic_string(data) if match.offset == 0}
    except (puremagic.PureError, ValueError):
        return set()


def _unreadable(kind: str) -> BadInput:
    return BadInput("unknown_format", f"the file is {kind}; save it as CSV or xlsx")
