"""Headings, facts and tables that flow down the numbered pages of a PDF."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from fpdf import FPDF

from ...application.reports.report import Column
from .pdf_layout import GAP, MARGIN, Layout
from .readable import NO_ACTIVITY
from .typesetter import Typesetter

_MISSING_NOTICE = (
    "A character that the fonts lack is shown by its Unicode number, in square brackets. "
    "Chinese, Japanese and Korean need the font Noto Sans CJK on the machine that makes the PDF."
)
#: Sizes of type, in points.
TITLE, HEADING, CAPTION, _FACT, _FOOTER = 16, 12.5, 9.5, 8.5, 7
#: In ems.
_LEADING, _PADDING, _LABEL = 1.3, 0.2, 7.5
#: Greys, from 0 for black.
_HEADING_SHADE, _STRIPE = 222, 244


@dataclass(frozen=True)
class Grid:
    """A table whose cells have been through ``Typesetter.printable``."""

    columns: list[Column]
    rows: list[list[str]]
    layout: Layout
    #: How many of the last rows are totals.
    foot_lines: int = 0
    #: Repeated above the headings on each further page.
    continued: str = ""


class Pages:
    """Call ``start``, draw from top to bottom, and then call ``finish``."""

    def __init__(self, title: str, software: str, made: datetime) -> None:
        self._pdf = FPDF(unit="pt")
        self._pdf.set_auto_page_break(False)
        self._pdf.set_title(title)
        self._pdf.set_creator(f"Croupier {software}")
        self._pdf.set_creation_date(made)
        self.setter = Typesetter(self._pdf)
        self._y: float = MARGIN

    def start(self, paper: tuple[float, float]) -> None:
        self._paper = width, height = paper
        self._room, self._bottom = width - 2 * MARGIN, height - MARGIN - 2 * _FOOTER
        self.new_page()

    def new_page(self) -> None:
        self._pdf.add_page(format=self._paper)
        self._y = MARGIN

    def keep_together(self, height: float) -> None:
        """Go to a new page unless this many points are left on the present one."""
        if self._y + height > self._bottom:
            self.new_page()

    @property
    def place(self) -> tuple[int, float]:
        """The page's number, and how far down it the next thing goes."""
        return self._pdf.page, self._y

    @contextmanager
    def back_at(self, place: tuple[int, float]) -> Iterator[None]:
        """Draw in room that was left on an earlier page."""
        resume = self.place
        self._go_to(*place)
        yield
        self._go_to(*resume)

    def _go_to(self, page: int, y: float) -> None:
        self._pdf.page, self._y = page, y
        # The library writes a font only when it changes, and this page ended in another.
        self._pdf.current_font_is_set_on_page = False

    def bookmark(self, name: str) -> None:
        """List this place in the outline that a PDF viewer shows."""
        self._pdf.set_y(self._y)
        self._pdf.start_section(name)

    def heading(self, text: str, size: float = TITLE) -> None:
        self._y += size
        self.setter.draw(MARGIN, self._y, self.setter.printable(text), size, bold=True)
        self._y += min(_FACT, 0.55 * size)

    def paragraph(self, text: str) -> None:
        self._draw_wrapped(self.setter.printable(text), 0)
        self._y += _FACT

    def facts(self, facts: Iterable[tuple[str, str]], *, of_file: bool = False) -> None:
        """Names with their values. Those ``of_file`` end with a notice if a font lacked anything.

        So make all the file's other text printable first.
        """
        lines = [(name, self.setter.printable(fact)) for name, fact in facts]
        if of_file and self.setter.any_missing:
            lines.append(("Notice", _MISSING_NOTICE))
        for name, fact in lines:
            self.keep_together(_FACT * _LEADING)
            self.setter.draw(MARGIN, self._y + _FACT * _LEADING, name, _FACT, bold=True)
            self._draw_wrapped(fact, _LABEL)
        self._y += TITLE

    def _draw_wrapped(self, text: str, indent: float) -> None:
        for line in self.setter.wrap(text, self._room / _FACT - indent):
            self.keep_together(_FACT * _LEADING)
            self._y += _FACT * _LEADING
            self.setter.draw(MARGIN + indent * _FACT, self._y, line, _FACT)

    def table(self, grid: Grid) -> None:
        if grid.rows:
            self._draw_headings(grid)
        else:
            self._y += CAPTION
            self.setter.draw(MARGIN, self._y, NO_ACTIVITY, CAPTION, bold=True)
        for number, row in enumerate(grid.rows, 1):
            if number > len(grid.rows) - grid.foot_lines:
                self._draw_row(grid, row, _HEADING_SHADE, bold=True)
            else:
                self._draw_row(grid, row, None if number % 2 else _STRIPE)
        self._y += TITLE

    def _lines(self, grid: Grid, cells: list[str], bold: bool) -> list[tuple[str, ...]]:
        widths = zip(cells, grid.layout.widths, strict=True)
        wrapped = (self.setter.wrap(cell, width, bold) for cell, width in widths)
        return list(zip_longest(*wrapped, fillvalue=""))

    def _draw_headings(self, grid: Grid) -> None:
        headings = [column.heading for column in grid.columns]
        self._draw_lines(grid, self._lines(grid, headings, True), _HEADING_SHADE, True)

    def _lines_below(self, grid: Grid, y: float) -> int:
        return max(0, int(((self._bottom - y) / grid.layout.size - 2 * _PADDING) / _LEADING))

    def _draw_row(
        self, grid: Grid, cells: list[str], shade: int | None, bold: bool = False
    ) -> None:
        lines = self._lines(grid, cells, bold)
        while len(lines) > (fit := self._lines_below(grid, self._y)):
            # A row moves whole to the next page, unless it is more than half a page high.
            if fit and len(lines) > self._lines_below(grid, self._bottom / 2):
                self._draw_lines(grid, lines[:fit], shade, bold)
                lines = lines[fit:]
            self.new_page()
            if grid.continued:
                self.heading(grid.continued, CAPTION)
            self._draw_headings(grid)
        self._draw_lines(grid, lines, shade, bold)

    def _draw_lines(
        self, grid: Grid, lines: list[tuple[str, ...]], shade: int | None, bold: bool
    ) -> None:
        layout, size, setter = grid.layout, grid.layout.size, self.setter
        height = (len(lines) * _LEADING + 2 * _PADDING) * size
        if shade is not None:
            self._pdf.set_fill_color(shade)
            self._pdf.rect(MARGIN, self._y, self._room, height, "F")
            self._pdf.set_fill_color(0)
        for number, line in enumerate(lines):
            x, y = MARGIN + GAP / 2 * size, self._y + (_PADDING + 1 + number * _LEADING) * size
            for text, column, width in zip(line, grid.columns, layout.widths, strict=True):
                if text:
                    indent = width - setter.width(text, bold) if column.is_number else 0
                    setter.draw(x + indent * size, y, text, size, bold)
                x += (width + layout.gap) * size
        self._y += height

    def finish(self, footer: str, stamp: str = "") -> bytes:
        """Put the footer and its number on every page, and the stamp in a box at the top."""
        setter, pages = self.setter, self._pdf.pages_count
        footer, room = setter.printable(footer), self._room - 12 * _FOOTER
        size, y = min(_FOOTER, room / setter.width(footer)), self._bottom + 2.5 * _FOOTER
        for page in range(1, pages + 1):
            self._go_to(page, y)
            setter.draw(MARGIN, y, footer, size)
            label = f"page {page} of {pages}"
            setter.draw(MARGIN + self._room - setter.width(label) * _FOOTER, y, label, _FOOTER)
            if stamp:
                self._draw_stamp(stamp)
        return bytes(self._pdf.output())

    def _draw_stamp(self, stamp: str) -> None:
        width = (self.setter.width(stamp, bold=True) + 2) * CAPTION
        left = MARGIN + self._room - width
        self._pdf.rect(left, MARGIN - 1.9 * CAPTION, width, 1.6 * CAPTION)
        self.setter.draw(left + CAPTION, MARGIN - 0.75 * CAPTION, stamp, CAPTION, bold=True)
