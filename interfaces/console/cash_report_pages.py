"""Currency transaction reports: the list, a worksheet, the log and the settings."""

from datetime import timedelta
from typing import Any, Literal

from fastapi import Request, Response

from ...application import CroupierError, Refusal
from ...application.casework.cash_reports import commands as c
from ...application.casework.cash_reports.readings import CashFilters, CashReports
from ...application.casework.command import CaseworkCommand
from ...application.casework.session import Casework
from ..api.cash_reports import BatchFilters, batch_file
from .casework_base import Officer, casework_router, send
from .errors import refusal
from .forms import Posted
from .pages import Served, go_to, query_of, render
from .typed_amounts import read_amount

router = casework_router()

_HOME = "/casework/cash-reports"
_STEPS: dict[str, type[CaseworkCommand]] = {
    "file": c.RecordFiling,
    "amend": c.RecordAmendment,
    "take-back": c.TakeBackFiling,
}
_CATEGORIES = {
    "cash_drop": "Chips bought at a table",
    "chip_sale": "Chips bought at the cage",
    "chip_redemption": "Chips redeemed",
}
_LOG_DAYS = 7


def _filters(typed: dict[str, str]) -> dict[str, str]:
    return {name: typed[name] for name in CashFilters.model_fields if name in typed}


def _list(request: Request, officer: Casework, **values: Any) -> Response:
    typed = query_of(request)
    reports = CashReports(officer).reports(**_filters(typed))
    reports.reverse()
    reports.sort(key=lambda one: one["status"] == "filed")
    return render(request, "cash_reports.html", reports=reports, typed=typed, **values)


@router.get("/cash-reports")
def list_cash_reports(request: Request, officer: Officer) -> Response:
    return _list(request, officer)


@router.get("/cash-reports/batch.xml")
def download_batch(request: Request, officer: Officer, service: Served) -> Response:
    wanted: dict[str, Any] = query_of(request)
    try:
        return batch_file(service, officer, BatchFilters(**wanted))
    except Refusal as error:
        return _list(request, officer, **refusal(error))


@router.get("/cash-reports/log")
def show_log(request: Request, officer: Officer) -> Response:
    found = CashReports(officer)
    typed = _filters(query_of(request)) or {"since": str(found.today - timedelta(_LOG_DAYS))}
    return render(
        request,
        "cash_report_log.html",
        entries=found.multiple_transactions(**typed),
        settings=found.settings(),
        categories=_CATEGORIES,
        typed=typed,
    )


def _settings(request: Request, officer: Casework, typed: dict[str, str], **more: Any) -> Response:
    settings = CashReports(officer).settings()
    shown = {**settings, **settings["filer"], **typed}
    return render(
        request, "cash_report_settings.html", lacks=settings["lacks"], typed=shown, **more
    )


@router.get("/cash-reports/settings")
def show_settings(request: Request, officer: Officer) -> Response:
    return _settings(request, officer, query_of(request))


@router.post("/cash-reports/settings/{part}")
def change_settings(
    request: Request, officer: Officer, form: Posted, part: Literal["limits", "filer"]
) -> Response:
    try:
        typed = (name for name in ("threshold", "log_from") if name in form)
        amounts = {name: read_amount(form[name], officer.context.money) for name in typed}
        send(officer, c.SetCashLimits if part == "limits" else c.SetFiler, form | amounts)
    except CroupierError as error:
        return _settings(request, officer, form, **refusal(error))
    return go_to(f"{_HOME}/settings")


def _worksheet(request: Request, officer: Casework, report: str, **values: Any) -> Response:
    return render(
        request,
        "cash_report.html",
        sheet=CashReports(officer).worksheet(report),
        made=officer.context.local(officer.context.now()),
        categories=_CATEGORIES,
        staff={one["staff"]: one["full_name"] for one in officer.venue.staff()},
        **values,
    )


@router.get("/cash-reports/{report}")
def show_worksheet(request: Request, officer: Officer, report: str) -> Response:
    return _worksheet(request, officer, report, typed=query_of(request))


@router.post("/cash-reports/{report}/{step}")
def record_step(
    request: Request,
    officer: Officer,
    form: Posted,
    report: str,
    step: Literal["file", "amend", "take-back"],
) -> Response:
    try:
        answer = send(officer, _STEPS[step], form, report=report)
    except CroupierError as error:
        return _worksheet(request, officer, report, typed=form, **refusal(error))
    return go_to(f"{_HOME}/{answer['report']}")
