"""A report as a workbook, written row by row: its sheets of rows, then a sheet about it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from ...application.reports.report import Column, Report, Row
from .readable import NO_ACTIVITY, Foot, facts, flat_columns, readable, repeated_offset

#: A sheet holds 1,048,576, with the headings and totals.
SHEET_ROWS = 1_000_000
#: A spreadsheet keeps this many digits of a number, and would round a longer one.
DIGITS = 15
WIDEST = 60
_AS_TEXT = f"Figures of more than {DIGITS} digits are written as text, so that none is rounded."


def write_xlsx(report: Report, out: BinaryIO) -> bool:
    with new_workbook(out) as workbook:
        return _Book(report, workbook).write()


@contextmanager
def new_workbook(out: BinaryIO) -> Iterator[Any]:
    """Write each sheet from top to bottom. The workbook reaches ``out`` only once it is whole."""
    # The rows wait in files, which must not outlive a failure: they can hold identities.
    with TemporaryDirectory(prefix="croupier-", ignore_cleanup_errors=True) as folder:
        draft = Path(folder, "report.xlsx")
        workbook = Workbook(draft, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        yield workbook
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        with draft.open("rb") as whole:
            copyfileobj(whole, out)


def add_sheet_of_rows(workbook: Any, name: str, columns: list[Column]) -> Any:
    """A sheet whose headings stay in view, and are repeated on each printed page."""
    sheet = workbook.add_worksheet(name)
    style = workbook.add_format({"valign": "top", "bold": True, "bottom": 1, "bg_color": "#E8ECEF"})
    for number, column in enumerate(columns):
        sheet.write_string(0, number, column.heading, style)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.set_footer("&L&A&Rpage &P of &N")
    return sheet


class _Book:
    def __init__(self, report: Report, workbook: Any) -> None:
        self._report, self._workbook = report, workbook
        self._columns = flat_columns(report)
        self._foot = Foot(report)
        self._rows = 0
        self._any_too_long = False
        self._styles: dict[tuple[Any, ...], Any] = {}

    def write(self) -> bool:
        rows = iter(self._report.flat().raw())
        following = next(rows, None)
        if following is None:
            sheet = self._add_sheet()
            sheet.write_string(1, 0, NO_ACTIVITY)
            self._fit(sheet)
        while following is not None:
            sheet = self._add_sheet()
            last = self._write_rows(sheet, islice(chain([following], rows), SHEET_ROWS))
            following = next(rows, None)
            if following is None:
                # The gap keeps the totals out of sorting and filtering.
                self._write_foot(sheet, last + 2)
            self._fit(sheet)
        self._write_about()
        return self._rows > 0

    def _style(self, **style: Any) -> Any:
        key = tuple(style.items())
        if key not in self._styles:
            self._styles[key] = self._workbook.add_format({"valign": "top", **style})
        return self._styles[key]

    def _add_sheet(self) -> Any:
        name = self._report.definition.name.replace("-", " ").capitalize()[:25]
        earlier = len(self._workbook.worksheets())
        # With room for the filter's button.
        self._widths = [len(column.heading) + 2 for column in self._columns]
        name = f"{name} {earlier + 1}" if earlier else name
        return add_sheet_of_rows(self._workbook, name, self._columns)

    def _write_rows(self, sheet: Any, rows: Iterable[Row]) -> int:
        line = 0
        for line, row in enumerate(rows, 1):
            self._foot.add(row)
            self._write_row(sheet, line, row)
        sheet.autofilter(0, 0, line, len(self._columns) - 1)
        self._rows += line
        return line

    def _write_foot(self, sheet: Any, first_line: int) -> None:
        for line, (name, sums) in enumerate(self._foot.lines().items(), first_line):
            label = name if self._rows <= SHEET_ROWS else f"{name}, all sheets"
            sheet.write_string(line, 0, label, self._style(bold=True, top=1))
            self._widths[0] = max(self._widths[0], len(label))
            self._write_row(sheet, line, sums, bold=True, top=1)

    def _write_row(self, sheet: Any, line: int, row: Row, **style: Any) -> None:
        for number, column in enumerate(self._columns):
            if (value := row.get(column.name)) is not None:
                width = self._write_cell(sheet, (line, number), column, value, style)
                self._widths[number] = max(self._widths[number], width)

    def _write_cell(
        self, sheet: Any, at: tuple[int, int], column: Column, value: Any, style: dict[str, Any]
    ) -> int:
        """Returns the width that the cell needs."""
        if column.kind == "flag":
            sheet.write_boolean(*at, bool(value), self._style(align="left", **style))
            return len("FALSE")
        shown = readable(self._report, column, value)
        if column.kind in ("time", "day"):
            picture = "yyyy-mm-dd"
            if column.kind == "time":
                local = self._report.context.calendar.local(value)
                offset = repeated_offset(local)
                picture += " hh:mm:ss" + (f'"{offset}"' if offset else "")
                # Spreadsheets round a fraction of a second, which could show the next gaming day.
                value = local.replace(tzinfo=None, microsecond=0)
            sheet.write_datetime(*at, value, self._style(num_format=picture, align="left", **style))
        elif not column.is_number:
            wrap = len(shown) > WIDEST or "\n" in shown
            sheet.write_string(*at, shown, self._style(num_format="@", text_wrap=wrap, **style))
        elif len(shown) > DIGITS and sum(map(str.isdigit, shown)) > DIGITS:
            sheet.write_string(*at, shown, self._style(num_format="@", align="right", **style))
            self._any_too_long = True
        else:
            number, picture = self._number(column, value)
            sheet.write_number(*at, number, self._style(num_format=picture, **style))
        return cell_len(shown)

    def _number(self, column: Column, value: Any) -> tuple[Decimal, str]:
        """A Decimal's digits go into the file as they are."""
        if column.kind == "percent":
            return Decimal(f"{value:.2f}").scaleb(-2), "0.00%"
        if column.kind == "count":
            return Decimal(int(value)), "0"
        money = self._report.context.money
        return Decimal(money.plain(int(value))), f"#,##0.{'0' * money.digits}".rstrip(".")

    def _fit(self, sheet: Any) -> None:
        for number, width in enumerate(self._widths):
            sheet.set_column(number, number, min(width, WIDEST) + 2)

    def _write_about(self) -> None:
        report, sheet = self._report, self._workbook.add_worksheet("About")
        title, created = report.definition.title, report.generated.astimezone(UTC)
        self._workbook.set_properties({"title": title, "created": created})
        notices = [*report.notices, *([_AS_TEXT] if self._any_too_long else [])]
        lines = [
            *facts(report).items(),
            ("Rows", f"{self._rows:,}" if self._rows else NO_ACTIVITY),
            *(("Notice", notice) for notice in notices),
        ]
        sheet.write_string(0, 0, title, self._style(bold=True, font_size=14))
        for line, (name, fact) in enumerate(lines, 2):
            sheet.write_string(line, 0, name, self._style(bold=True))
            sheet.write_string(line, 1, fact, self._style(num_format="@", text_wrap=True))
        sheet.set_column(0, 0, 14)
        sheet.set_column(1, 1, 80)
        sheet.fit_to_pages(1, 0)
