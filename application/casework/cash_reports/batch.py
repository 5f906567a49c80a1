"""Choosing and checking the reports of a batch file for FinCEN."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ....domain.casework.filings import CashReport, ReportExported
from ....domain.ledger import is_guest
from ....domain.refusal import Refusal
from ...replies.cash_reports import CashWorksheet
from ..session import Casework
from ..unit_of_work import CaseworkUnit
from .batch_xml import batch_xml
from .form import check_filer
from .readings import CashReports

_MOST_PROBLEMS = 20


class BatchFile(NamedTuple):
    name: str
    content: bytes
    reports: list[str]


def export_batch(
    officer: Casework, reports: Sequence[str] = (), *, mark_unknown: bool = False, **filters: Any
) -> BatchFile:
    """The named reports, or else all of ended days that are unfiled or changed since filing.

    With ``mark_unknown``, what an identity lacks gets the form's own mark for unknown.
    """
    found, currency = CashReports(officer), officer.context.money.code
    if currency != "USD":
        raise Refusal("not_us_dollars", f"FinCEN's file is in US dollars, and not in {currency}")
    names = reports or [
        one["report"] for one in found.reports(**filters) if one["status"] != "filed"
    ]
    sheets = list({sheet["report"]: sheet for sheet in map(found.worksheet, names)}.values())
    if not reports:
        sheets = [one for one in sheets if _has_cash(one) and not one["provisional"]]
    if not sheets:
        raise Refusal("no_report_due", "no report of an ended gaming day waits to be filed")
    filer = check_filer(found.settings()["filer"])
    problems = [f"the filer's details lack {', '.join(filer.lacks)}"] if filer.lacks else []
    problems += [f"{one['report']}: {why}" for one in sheets if (why := _unfit(one, mark_unknown))]
    if problems:
        more = len(problems) - _MOST_PROBLEMS
        shown = problems[:_MOST_PROBLEMS] + ([f"and {more} more"] if more > 0 else [])
        raise Refusal("details_lacking", "; ".join(shown))
    content = batch_xml(filer.values, sheets, found.today, officer.context.money)

    def record(work: CaseworkUnit) -> None:
        for sheet in sheets:
            report = work.load(CashReport, sheet["report"])
            work.record(report, ReportExported(position=found.position))
        work.note_access("export", f"batch file of {len(sheets)} cash reports")

    officer.log.write(officer.name, record)
    return BatchFile(f"ctr-batch-{found.today}.xml", content, [one["report"] for one in sheets])


def _has_cash(sheet: CashWorksheet) -> bool:
    return bool((sheet["reported_in"] + sheet["reported_out"]).strip("0."))


def _unfit(sheet: CashWorksheet, mark_unknown: bool) -> str | None:
    if not _has_cash(sheet):
        return "it has no cash in or out above the threshold"
    if sheet["provisional"]:
        return "its gaming day has not ended"
    if sheet["amends"] and not re.fullmatch("[0-9]{14}", sheet["amends"]):
        return "the filing that it amends is not recorded under a BSA identifier of 14 digits"
    whys = list(sheet["faults"])
    if sheet["lacks"] and not mark_unknown:
        if is_guest(sheet["customer"]):
            return "the guest is not identified"
        whys.append(f"the identity lacks {', '.join(sheet['lacks'])}")
    return ", ".join(whys) or None
