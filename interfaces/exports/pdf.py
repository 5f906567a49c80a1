"""A report as a PDF: a heading with the facts of the run, then a table over numbered pages."""

from contextlib import closing
from itertools import islice, zip_longest
from typing import BinaryIO

from fpdf import FPDF

from ...application import BadInput
from ...application.reports.report import Report
from .pdf_layout import GAP, MARGIN, lay_out
from .readable import NO_ACTIVITY, Foot, facts, flat_columns, period_of, readable_rows, venue_of
from .typesetter import Typesetter

#: Widths and the count of pages need every row in memory.
MAX_ROWS = 50_000

_MISSING_NOTICE = (
    "A character that the fonts lack is shown by its Unicode number, in square brackets. "
    "Chinese, Japanese and Korean need the font Noto Sans CJK on the machine that makes the PDF."
)
#: Sizes of type, in points.
_TITLE, _FACT, _FOOTER = 16, 8.5, 7
#: In ems.
_LEADING, _PADDING, _LABEL = 1.3, 0.2, 7.5
#: Greys, from 0 for black.
_HEADING_SHADE, _STRIPE = 222, 244


def write_pdf(report: Report, out: BinaryIO) -> bool:
    foot = Foot(report)
    with closing(readable_rows(report, foot)) as source:
        rows = list(islice(source, MAX_ROWS + 1))
        foot_lines = len(foot.lines())
        rows += islice(source, foot_lines)
    if len(rows) - foot_lines > MAX_ROWS:
        raise BadInput(
            "too_many_rows",
            f"a PDF holds at most {MAX_ROWS:,} rows; narrow the period or filters, or use xlsx",
        )
    pdf = FPDF(unit="pt")
    pdf.set_auto_page_break(False)
    pdf.set_title(report.definition.title)
    pdf.set_creator(f"Croupier {report.software}")
    pdf.set_creation_date(report.generated)
    _Pages(report, pdf, Typesetter(pdf), rows).draw(foot_lines)
    out.write(pdf.output())
    return bool(rows)


class _Pages:
    def __init__(
        self, report: Report, pdf: FPDF, setter: Typesetter, rows: list[list[str]]
    ) -> None:
        self._report, self._pdf, self._setter = report, pdf, setter
        self._columns = flat_columns(report)
        self._rows = [[setter.printable(cell) for cell in row] for row in rows]
        self._layout = lay_out(setter, self._columns, self._rows)
        width, height = self._layout.paper
        self._room, self._bottom = width - 2 * MARGIN, height - MARGIN - 2 * _FOOTER
        self._y: float = MARGIN

    def draw(self, foot_lines: int) -> None:
        self._pdf.add_page(format=self._layout.paper)
        self._draw_facts()
        if self._rows:
            self._draw_headings()
        else:
            self._setter.draw(MARGIN, self._y + _TITLE, NO_ACTIVITY, 11, bold=True)
        for number, row in enumerate(self._rows, 1):
            if number > len(self._rows) - foot_lines:
                self._draw_row(row, _HEADING_SHADE, bold=True)
            else:
                self._draw_row(row, None if number % 2 else _STRIPE)
        self._draw_footers()

    def _draw_facts(self) -> None:
        report, setter = self._report, self._setter
        self._y += _TITLE
        setter.draw(MARGIN, self._y, setter.printable(report.definition.title), _TITLE, bold=True)
        self._y += _FACT
        lines = [*facts(report).items(), *(("Notice", notice) for notice in report.notices)]
        lines = [(name, setter.printable(fact)) for name, fact in lines]
        for name, fact in [*lines, *([("Notice", _MISSING_NOTICE)] if setter.any_missing else [])]:
            setter.draw(MARGIN, self._y + _FACT * _LEADING, name, _FACT, bold=True)
            for line in setter.wrap(fact, self._room / _FACT - _LABEL):
                self._y += _FACT * _LEADING
                setter.draw(MARGIN + _LABEL * _FACT, self._y, line, _FACT)
        self._y += _TITLE

    def _lines(self, cells: list[str], bold: bool) -> list[tuple[str, ...]]:
        widths = zip(cells, self._layout.widths, strict=True)
        wrapped = (self._setter.wrap(cell, width, bold) for cell, width in widths)
        return list(zip_longest(*wrapped, fillvalue=""))

    def _draw_headings(self) -> None:
        headings = [column.heading for column in self._columns]
        self._draw_lines(self._lines(headings, True), _HEADING_SHADE, True)

    def _lines_below(self, y: float) -> int:
        return max(0, int(((self._bottom - y) / self._layout.size - 2 * _PADDING) / _LEADING))

    def _draw_row(self, cells: list[str], shade: int | None, bold: bool = False) -> None:
        lines = self._lines(cells, bold)
        while len(lines) > (fit := self._lines_below(self._y)):
            # A row moves whole to the next page, unless it is more than half a page high.
            if fit and len(lines) > self._lines_below(self._bottom / 2):
                self._draw_lines(lines[:fit], shade, bold)
                lines = lines[fit:]
            self._pdf.add_page(format=self._layout.paper)
            self._y = MARGIN
            self._draw_headings()
        self._draw_lines(lines, shade, bold)

    def _draw_lines(self, lines: list[tuple[str, ...]], shade: int | None, bold: bool) -> None:
        size, setter = self._layout.size, self._setter
        height = (len(lines) * _LEADING + 2 * _PADDING) * size
        if shade is not None:
            self._pdf.set_fill_color(shade)
            self._pdf.rect(MARGIN, self._y, self._room, height, "F")
            self._pdf.set_fill_color(0)
        for number, line in enumerate(lines):
            x, y = MARGIN + GAP / 2 * size, self._y + (_PADDING + 1 + number * _LEADING) * size
            for text, column, width in zip(line, self._columns, self._layout.widths, strict=True):
                if text:
                    indent = width - setter.width(text, bold) if column.is_number else 0
                    setter.draw(x + indent * size, y, text, size, bold)
                x += (width + self._layout.gap) * size
        self._y += height

    def _draw_footers(self) -> None:
        report, setter, pages = self._report, self._setter, self._pdf.pages_count
        about = setter.printable(
            f"{report.definition.title} · {venue_of(report)} · {period_of(report)}"
            f" · log position {report.position}"
        )
        room = self._room - 12 * _FOOTER
        size, y = min(_FOOTER, room / setter.width(about)), self._bottom + 2.5 * _FOOTER
        for page in range(1, pages + 1):
            self._pdf.page = page
            # The library writes a font only when it changes, and this page ended in another.
            self._pdf.current_font_is_set_on_page = False
            setter.draw(MARGIN, y, about, size)
            label = f"page {page} of {pages}"
            setter.draw(MARGIN + self._room - setter.width(label) * _FOOTER, y, label, _FOOTER)
