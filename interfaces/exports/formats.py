"""The formats in which a report can be written."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from ...application.reports.report import Definition, Report
from . import beancount, text


@dataclass(frozen=True)
class Format:
    #: Says whether there were any rows. A refusal comes before the first byte.
    write: Callable[[Report, BinaryIO], bool]
    extension: str
    media_type: str
    #: It makes no sense on a terminal.
    binary: bool = False
    #: Refuses a report that has no such form, before it is run.
    check: Callable[[Definition], None] = lambda definition: None


@contextmanager
def as_text(out: BinaryIO) -> Iterator[TextIO]:
    """For writing UTF-8 to a file, which stays open afterwards."""
    wrapper = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        yield wrapper
    finally:
        wrapper.detach()


def _in_utf8(write: Callable[[Report, TextIO], bool]) -> Callable[[Report, BinaryIO], bool]:
    def encoded(report: Report, out: BinaryIO) -> bool:
        with as_text(out) as wrapper:
            return write(report, wrapper)

    return encoded


def _write_xlsx(report: Report, out: BinaryIO) -> bool:
    from .xlsx import write_xlsx  # Here and below, so that other formats start without the library.

    return write_xlsx(report, out)


def _write_pdf(report: Report, out: BinaryIO) -> bool:
    from .pdf import write_pdf

    return write_pdf(report, out)


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "table": Format(_in_utf8(text.write_table), "txt", "text/plain; charset=utf-8"),
    "csv": Format(_in_utf8(text.write_csv), "csv", "text/csv; charset=utf-8"),
    "json": Format(_in_utf8(text.write_json), "json", "application/json"),
    "jsonl": Format(_in_utf8(text.write_jsonl), "jsonl", "application/jsonl"),
    "xlsx": Format(_write_xlsx, "xlsx", _XLSX, binary=True),
    "pdf": Format(_write_pdf, "pdf", "application/pdf", binary=True),
    "beancount": Format(
        _in_utf8(beancount.write_beancount),
        "beancount",
        "text/plain; charset=utf-8",
        check=beancount.check_ledger,
    ),
}
