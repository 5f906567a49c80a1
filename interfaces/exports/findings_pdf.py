"""An audit on paper: the verdict, the sums for each customer, and the findings."""

from datetime import datetime
from typing import BinaryIO

from ...application import BadInput
from ...application.context import SOFTWARE
from .findings import TITLE, Result, Table, findings_table, shown, sums_mispaid, sums_table
from .paper import SECTION_ROOM
from .pdf import MAX_ROWS
from .pdf_layout import A4_WIDE, lay_out
from .pdf_pages import HEADING, Grid, Pages

_STAMPS = {"incomplete": "NOT FULLY CHECKED"}


def write_findings_pdf(
    result: Result, facts: list[tuple[str, str]], made: datetime, out: BinaryIO
) -> None:
    if len(result["findings"]) > MAX_ROWS:
        raise BadInput("too_many_rows", f"a PDF holds at most {MAX_ROWS:,} findings; use xlsx")
    pages, sums = Pages(TITLE, SOFTWARE, made), sums_mispaid(result["findings"])
    # The grids come first, because the facts end with a notice if a font lacked a character.
    by_customer = _grid(pages, sums_table(sums))
    findings = _grid(pages, findings_table(result["findings"]))
    pages.start(A4_WIDE)
    pages.heading(TITLE)
    pages.facts([("Verdict", result["verdict"]), *facts], of_file=True)
    if by_customer.rows:
        _start_section(pages, "Overpaid and underpaid, by customer")
        pages.paragraph(sums.note)
        pages.table(by_customer)
    if findings.rows:
        _start_section(pages, "Findings")
        pages.table(findings)
    footer = f"{TITLE} · generated {made.isoformat(' ', 'seconds')} by Croupier {SOFTWARE}"
    out.write(pages.finish(footer, _STAMPS.get(result["outcome"], "")))


def _grid(pages: Pages, table: Table) -> Grid:
    printable = pages.setter.printable
    cells = [[printable(shown(value)) for value in row] for row in (*table.rows, *table.totals)]
    layout = lay_out(pages.setter, table.columns, cells, only=A4_WIDE)
    return Grid(table.columns, cells, layout, len(table.totals), f"{table.title} (continued)")


def _start_section(pages: Pages, title: str) -> None:
    pages.keep_together(SECTION_ROOM)
    pages.bookmark(title)
    pages.heading(title, HEADING)
