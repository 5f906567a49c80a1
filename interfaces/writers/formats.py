"""The formats in which a report can be written."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from ...application.reports.report import Report
from . import text


@dataclass(frozen=True)
class Format:
    write: Callable[[Report, BinaryIO], None]
    extension: str
    media_type: str
    #: It makes no sense on a terminal.
    binary: bool = False


def _in_utf8(write: Callable[[Report, TextIO], None]) -> Callable[[Report, BinaryIO], None]:
    def encoded(report: Report, out: BinaryIO) -> None:
        wrapper = io.TextIOWrapper(out, encoding="utf-8", newline="")
        try:
            write(report, wrapper)
        finally:
            wrapper.detach()

    return encoded


FORMATS = {
    "table": Format(_in_utf8(text.write_table), "txt", "text/plain; charset=utf-8"),
    "csv": Format(_in_utf8(text.write_csv), "csv", "text/csv; charset=utf-8"),
    "json": Format(_in_utf8(text.write_json), "json", "application/json"),
    "jsonl": Format(_in_utf8(text.write_jsonl), "jsonl", "application/jsonl"),
}
