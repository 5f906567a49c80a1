"""A report as a PDF: a heading with the facts of the run, then a table over numbered pages."""

from contextlib import closing
from itertools import islice
from typing import BinaryIO

from ...application import BadInput
from ...application.reports.report import Report
from .pdf_layout import lay_out
from .pdf_pages import Grid, Pages
from .readable import Foot, facts, flat_columns, period_of, readable_rows, venue_of

#: Widths and the count of pages need every row in memory.
MAX_ROWS = 50_000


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
    title, columns = report.definition.title, flat_columns(report)
    pages = Pages(title, report.software, report.generated)
    rows = [[pages.setter.printable(cell) for cell in row] for row in rows]
    layout = lay_out(pages.setter, columns, rows)
    pages.start(layout.paper)
    pages.heading(title)
    notices = (("Notice", notice) for notice in report.notices)
    pages.facts([*facts(report).items(), *notices], of_file=True)
    pages.table(Grid(columns, rows, layout, foot_lines))
    footer = f"{title} · {venue_of(report)} · {period_of(report)} · log position {report.position}"
    out.write(pages.finish(footer))
    return bool(rows)
