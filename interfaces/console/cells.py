"""A report's rows as a page shows them, with each id and amount linked to what it stands for."""

from collections.abc import Callable
from typing import NamedTuple

from ...application.reports.report import Column, Report, Row
from ..exports.readable import readable
from .drilldown import drilldown_link
from .wording import listed_page

#: By column: where an id's page is, and the kind of reading that it needs.
_PAGES = {
    **dict.fromkeys(("coup", "first_coup", "last_coup"), ("/coups/", "coups")),
    **dict.fromkeys(
        ("customer", "customers", "banker", "guest", "guests"), ("/customers/", "accounts")
    ),
    **dict.fromkeys(("transfer", "reverses"), ("/reports/ledger?transfer=", "reports")),
    "dispute": ("/disputes/", "cases"),
    "correction": ("/corrections/", "cases"),
}


class Cell(NamedTuple):
    style: str
    #: Each text, with its address if it has one.
    parts: list[tuple[str, str | None]]


def cell(report: Report, row: Row, column: Column, may_read: Callable[[str], bool]) -> Cell:
    name, text = column.name, readable(report, column, row[column.name])
    if column.is_number:
        is_nil = column.kind == "money" and not row[name]
        href = drilldown_link(report, row, name) if may_read("reports") else None
        return Cell("number nil" if is_nil else "number", [(text, href)])
    if column.kind == "text":
        return Cell("typed long" if len(text) > 24 else "typed", [(text, None)])
    if name in ("kind", "alert") and report.definition.name == "alerts":
        return Cell("", [(text, f"/casework/alerts/{row['alert']}")])
    if name in _PAGES and may_read(_PAGES[name][1]):
        page = _PAGES[name][0]
        ids = [(one, None if one == "house" else page + one) for one in text.split()]
        return Cell("", ids)
    if name == "entry" and text and may_read("exclusions"):
        return Cell("", [(text, listed_page(text) + text)])
    is_flagged = name == "flagged" and row[name]
    return Cell("flagged" if is_flagged else "nowrap" * (len(text) < 28), [(text, None)])
