"""Every report, with its filters, pages and downloads."""

from collections import Counter
from contextlib import closing, suppress
from functools import cache, partial
from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import BadInput, Session
from ...application.commands import RequestReversal
from ...application.queries.filters import ReportFilters
from ...application.reports.catalogue import REPORTS, definition_of
from ...application.reports.paging import page_of, rows_before
from ...application.reports.report import Column, Definition, Report, Row
from ..api.downloads import report_file
from ..exports.formats import FORMATS
from ..exports.readable import Foot, facts, period_of, readable
from .acting import may_send
from .cells import cell
from .errors import refusal
from .pages import Served, SignedIn, may_read, query_of, render
from .typed_amounts import with_amounts_read
from .wording import GAMES

router = APIRouter()

PAGE_ROWS = 100
#: A longer report has its totals only in the downloads.
MOST_TOTALLED = 20_000

_ABOUT = {
    "tables": ("Play", "Drop, win and hold of each table, against its count."),
    "turnover": ("Play", "What was staked on each coup, and what the house made from it."),
    "levies": ("Play", "What the house took from each table each day."),
    "rotation": ("Play", "Who held the bank, and what became of it."),
    "offers": ("Play", "Who was offered the bank, and how they answered."),
    "bank-history": ("Play", "The bank before and after each coup."),
    "shoe-holders": ("Play", "Who held the shoe where the house banks."),
    "statement": ("Money", "Each change in a customer's money."),
    "daily": ("Money", "What customers brought, won, lost and took away."),
    "customer-balances": ("Money", "What each customer had before and after a period."),
    "cash-log": ("Money", "Each customer's and guest's cash in and out, with large sums flagged."),
    "cash-transactions": ("Money", "Each payment in cash, at the cage or at a table."),
    "markers": ("Money", "Every marker, what is owed on it, and for how long."),
    "ledger": ("Money", "Every transfer. Money leaves the debited account for the credited one."),
    "trial-balance": ("Money", "Each account's opening, movement and closing."),
    "alerts": ("Oversight", "Patterns worth a look. An alert is not an accusation."),
    "voids": ("Oversight", "What was put right, who asked, and who approved."),
    "mispays": ("Oversight", "What dealers paid or collected in error, open ones first."),
    "safeguards": ("Oversight", "What was done to each account, by whom and why."),
    "changes": ("Oversight", "Changes to tables' rules, to staff and to their roles."),
    "access": ("Oversight", "Who came in, and what they looked at or took."),
}
#: A report too wide for a screen is shown as several tables. For each after the first: its
#: caption, the columns that it repeats, and the columns that move to it.
_MORE_TABLES = {
    "tables": [
        (
            "Expected win, and the count",
            "gaming_day table",
            "theoretical_win difference corrections counted_closer counted_drop "
            "over_short counted_by",
        ),
        (
            "What was recorded of the drop and the play",
            "gaming_day table",
            "turnover buy_ins cash_drop markers mispays",
        ),
    ],
    "markers": [
        (
            "Ageing",
            "marker customer",
            "age up_to_30_days up_to_60_days up_to_90_days over_90_days",
        ),
    ],
    "rotation": [
        (
            "What became of each bank",
            "table tenure banker",
            "coups opening added won lost levy withdrawn closing",
        ),
    ],
}
_DOWNLOADS = {"pdf": "PDF", "xlsx": "Excel", "csv": "CSV", "json": "JSON", "beancount": "Beancount"}


def open_reports(request: Request) -> dict[str, list[tuple[Definition, str]]]:
    """The reports that this person may read, in groups."""
    groups: dict[str, list[tuple[Definition, str]]] = {}
    for name, (group, about) in _ABOUT.items():
        if may_read(request, REPORTS[name].reading):
            groups.setdefault(group, []).append((REPORTS[name], about))
    return groups


@router.get("/reports")
def list_reports(request: Request, session: SignedIn) -> Response:
    return render(request, "reports.html", reports=open_reports(request))


def _downloads(definition: Definition) -> dict[str, str]:
    offered = {}
    for form, label in _DOWNLOADS.items():
        with suppress(BadInput):
            FORMATS[form].check(definition)
            offered[form] = label
    return offered


def _sheets(definition: Definition) -> dict[str, list[Column]]:
    """The columns of each table on the page, by its caption."""
    columns = list(definition.columns)
    sheets = {definition.title: columns}
    for caption, repeated, moved in _MORE_TABLES.get(definition.name, []):
        sheets[caption] = [one for one in columns if one.name in f"{repeated} {moved}".split()]
        first = sheets[definition.title]
        sheets[definition.title] = [one for one in first if one.name not in moved.split()]
    return sheets


def _sums(report: Report, whole: list[Row] | None) -> dict[str, Any]:
    """Totals of the whole report only: one page's totals would be mistaken for them."""
    columns, foot, by_kind = report.definition.columns, Foot(report), Counter[str]()
    if not any(column.total for column in columns):
        return {}
    with closing(row for row in (report.raw() if whole is None else whole)) as rows:
        for count, row in enumerate(rows):
            if count == MOST_TOTALLED:
                return {"too_long": True}
            foot.add(row)
            if report.definition.name == "ledger":
                # For one account it is the net change, and otherwise the sum transferred.
                debit = row["debit"] if report.filters.account else 0
                by_kind[row["kind"]] += row["credit"] - debit
    return {
        "foot": {
            label: {one.name: readable(report, one, sums.get(one.name)) for one in columns}
            for label, sums in foot.lines().items()
        },
        "by_kind": {kind: report.context.money.plain(total) for kind, total in by_kind.items()},
    }


@router.get("/reports/{name}")
def show_report(request: Request, session: SignedIn, service: Served, name: str) -> Response:
    definition, typed = definition_of(name), query_of(request)
    cursor = typed.pop("cursor", None)
    about: dict[str, Any] = {
        "definition": definition,
        "about": _ABOUT[definition.name][1],
        "games": GAMES,
    }
    if day := typed.pop("day", None):
        typed = {"since": day, "until": day} | typed
    try:
        with service.heavy():
            report = session.report(name, **_filters(session, typed)).flat()
            rows, after = page_of(report, cursor, PAGE_ROWS)
            sums = _sums(report, None if cursor or after else rows)
    except BadInput as error:
        return render(request, "report.html", typed=typed, report=None, **about, **refusal(error))
    columns, allows = report.definition.columns, cache(partial(may_read, request))
    skipped, before = rows_before(cursor, PAGE_ROWS)
    return render(
        request,
        "report.html",
        typed=typed,
        report=report,
        period=period_of(report),
        facts=facts(report),
        sheets=_sheets(report.definition),
        rows=[{one.name: cell(report, row, one, allows) for one in columns} for row in rows],
        skipped=skipped,
        before=before,
        after=after,
        may_reverse=may_send(request, RequestReversal) and _is_one_keyed_transfer(typed, rows),
        downloads=_downloads(definition),
        **about,
        **sums,
    )


def _is_one_keyed_transfer(typed: dict[str, str], rows: list[Row]) -> bool:
    """Whether the page shows one transfer, of a kind that somebody could have keyed in error."""
    kinds = ("deposit", "withdrawal", "opening_balance", "fill", "credit")
    return "transfer" in typed and any(row["kind"] in kinds for row in rows)


def _filters(session: Session, typed: dict[str, str]) -> dict[str, Any]:
    """A parameter must never be taken for one of ``Session.report``'s own arguments."""
    if taken := {"self", "name", "export"} & set(typed):
        raise BadInput("unknown_filter", f"no report has the filter {min(taken)}")
    return with_amounts_read(ReportFilters, typed, session.context.money)


@router.get("/reports/{name}/file")
def download_report(request: Request, session: SignedIn, service: Served, name: str) -> Response:
    typed = query_of(request)
    form = typed.pop("format", "")
    return report_file(service, session, name, form, _filters(session, typed))
