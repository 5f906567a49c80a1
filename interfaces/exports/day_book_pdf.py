"""A gaming day's book on paper: a front page, and then its numbered sections."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from ...application.context import SOFTWARE
from ...application.plurals import counted
from ...application.replies.days import DayBook
from ...application.reports.report import Column
from ...domain.venue.venue import VenueCreated
from .day_book_sections import Section, Table, moment, sections, summary
from .pdf_layout import A4_WIDE, Layout, lay_out
from .pdf_pages import CAPTION, HEADING, Grid, Pages

_TITLE = "Book of the gaming day"
_DRAFT = "DRAFT: NOT SIGNED"
#: In points: what must be left of a page to start a table, a section, or a section of facts.
_TABLE_ROOM, _SECTION_ROOM, _FACTS_ROOM = 95, 135, 190
#: In ems, between the columns of a table that is all words.
_WIDEST_GAP = 3.0


def book_pdf(
    book: DayBook, charter: VenueCreated, made: datetime, staff_names: Mapping[str, str]
) -> bytes:
    title = f"{_TITLE} {book['day']}"
    venue = book["venue"] + (" (a simulation: no real money)" if charter.simulation else "")
    pages = Pages(f"{title} ({_DRAFT})" if not book["signed"] else title, SOFTWARE, made)
    front, parts = summary(book["figures"]), sections(book, staff_names)
    printer = _Printer(pages, front, parts)
    pages.heading(title)
    facts = {
        "Venue": venue,
        "Period": f"Gaming day {book['day']}: {moment(book['starts'])} to {moment(book['ends'])}",
        "Status": _status(book),
        "Covers": f"All tables and customers; {counted(book['events'], 'event')} of the log",
        "Currency": book["currency"],
        "Times": charter.time_zone,
        "Generated": made.isoformat(" ", "seconds"),
        "Software": f"Croupier {SOFTWARE}",
    }
    pages.facts(facts.items(), of_file=True)
    printer.draw_table(front)
    printer.draw_sections_and_contents()
    footer = f"{title} · {venue} · generated {facts['Generated']} by {facts['Software']}"
    return pages.finish(footer, stamp="" if book["signed"] else _DRAFT)


def _status(book: DayBook) -> str:
    if signed := book["signed"]:
        return f"Signed {moment(signed['time'])}. Its figures are final."
    stage = "prepared" if book["prepared"] else "ended"
    unexplained = sum(not exception["explained"] for exception in book["exceptions"])
    return (
        f"Draft. The day is {stage} but not signed, so its figures can change."
        f" Exceptions to explain: {unexplained:,}."
    )


def _closed_up(layout: Layout, columns: list[Column]) -> Layout:
    """In a table with no figures, spare width goes to its text and not between its columns."""
    kinds = [column.kind for column in columns]
    if "money" in kinds or "text" not in kinds or layout.gap <= _WIDEST_GAP:
        return layout
    widths = list(layout.widths)
    widths[kinds.index("text")] += (layout.gap - _WIDEST_GAP) * (len(columns) - 1)
    return replace(layout, widths=widths, gap=_WIDEST_GAP)


class _Printer:
    """Every page has the same paper: A4 on its side, unless some table's figures need more."""

    def __init__(self, pages: Pages, front: Table, parts: list[Section]) -> None:
        self._pages, self._parts, setter = pages, parts, pages.setter
        tables = [front, *(table for part in parts for table in part.tables)]
        self._cells = {
            id(table): [[setter.printable(cell) for cell in row] for row in table.cells()]
            for table in tables
        }
        # The front page says whether the fonts lack a character, so it must know of these too.
        for _, fact in (line for part in parts for group in part.facts for line in group):
            setter.printable(fact)
        self._paper = max(
            lay_out(setter, table.columns, self._cells[id(table)], A4_WIDE).paper
            for table in tables
        )
        pages.start(self._paper)

    def draw_sections_and_contents(self) -> None:
        pages, contents = self._pages, []
        pages.heading("Contents", CAPTION)
        place_of_contents = pages.place
        pages.new_page()
        for number, section in enumerate(self._parts, 1):
            title = f"{number}. {section.title}"
            pages.keep_together(_FACTS_ROOM if section.facts else _SECTION_ROOM)
            contents.append([title, str(pages.place[0])])
            pages.bookmark(title)
            pages.heading(title, HEADING)
            pages.paragraph(section.note)
            for table in section.tables:
                self.draw_table(table, title)
            for group in section.facts:
                pages.facts(group)
        columns = [Column("section"), Column("page", "count")]
        with pages.back_at(place_of_contents):
            pages.table(
                Grid(columns, contents, lay_out(pages.setter, columns, contents, self._paper))
            )

    def draw_table(self, table: Table, section: str = "") -> None:
        pages, cells = self._pages, self._cells[id(table)]
        if table.caption:
            pages.keep_together(_TABLE_ROOM)
            pages.heading(table.caption, CAPTION)
        if table.note:
            pages.paragraph(table.note)
        layout = _closed_up(lay_out(pages.setter, table.columns, cells, self._paper), table.columns)
        continued = " · ".join(filter(None, (section, table.caption))) + " (continued)"
        pages.table(Grid(table.columns, cells, layout, int(table.total is not None), continued))
