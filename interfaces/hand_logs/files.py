"""Telling what kind of file this is from its content, since names often mislead."""

import re

from ...domain.refusal import BadInput
from ..spreadsheets.decoding import decode
from ..spreadsheets.delimited import delimited_sheets
from ..spreadsheets.sheet import MAX_BYTES, Sheet, within
from ..spreadsheets.workbook import workbook_sheets
from .json_records import json_sheet
from .options import AuditOptions

_OTHER_KINDS = {
    b"\xd0\xcf\x11\xe0": "an .xls workbook, or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"SQLite format": "an SQLite database",
    b"PAR1": "a Parquet file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_JSON = re.compile(r'(?:\s*+(?://|#|```)[^\n]*+\n)*+\s*+(?:\{\s*["}]|\[\s*[\[{\]])')


def sheets(data: bytes, name: str, options: AuditOptions) -> list[Sheet]:
    within(len(data), MAX_BYTES, "bytes")
    if data.startswith(b"PK\x03\x04"):
        return workbook_sheets(data, options.sheet)
    if options.sheet is not None:
        raise BadInput("unknown_sheet", "only a workbook has sheets; leave out --sheet")
    for signature, kind in _OTHER_KINDS.items():
        if data.startswith(signature):
            raise _unreadable(kind)
    text, encoding = decode(data, options.encoding)
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\x1a")
    if not text or text.isspace():
        raise BadInput("empty_file", "the file is empty")
    if _JSON.match(text) or name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return [json_sheet(text, encoding)]
    if re.match(r"(?i)\s*<(\?xml|!doctype|html|table)", text):
        raise _unreadable("HTML or XML")
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > 20:
        raise _unreadable("not text")
    return delimited_sheets(text, encoding)


def _unreadable(kind: str) -> BadInput:
    return BadInput("unknown_format", f"the file is {kind}; save it as CSV, xlsx or JSON")
