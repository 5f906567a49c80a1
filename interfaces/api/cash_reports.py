"""Reading currency transaction reports, and taking FinCEN's batch file."""

from typing import Annotated, Any

from fastapi import Query, Response
from typing_extensions import TypedDict

from ...application.casework.cash_reports.batch import export_batch
from ...application.casework.cash_reports.commands import ReportId
from ...application.casework.cash_reports.readings import CashFilters, CashReports
from ...application.casework.session import Casework
from ...application.replies import cash_reports as replies
from ..service.service import Service
from .casework_routing import Officer, casework_router
from .downloads import BINARY, attachment
from .gate import Served

router = casework_router()

_XML = "application/xml"
Filters = Annotated[CashFilters, Query()]


class BatchFilters(CashFilters):
    report: ReportId | None = None
    mark_unknown: bool = False


class CashReportList(TypedDict):
    items: list[replies.CashReportView]


class MultipleTransactionLog(TypedDict):
    items: list[replies.CashLogEntry]


def batch_file(service: Service, officer: Casework, wanted: BatchFilters) -> Response:
    filters: dict[str, Any] = wanted.model_dump(exclude={"report"})
    with service.heavy():
        batch = export_batch(officer, [wanted.report] if wanted.report else [], **filters)
    return Response(batch.content, media_type=_XML, headers=attachment(batch.name))


@router.get("/cash-reports")
def list_cash_reports(officer: Officer, filters: Filters) -> CashReportList:
    """The currency transaction reports that are due or filed, oldest first."""
    return {"items": CashReports(officer).reports(**filters.model_dump())}


@router.get("/cash-reports/settings")
def show_cash_report_settings(officer: Officer) -> replies.CashSettingsView:
    """The thresholds, the period for filing, and the filer's details."""
    return CashReports(officer).settings()


@router.get("/cash-reports/log")
def show_multiple_transaction_log(officer: Officer, filters: Filters) -> MultipleTransactionLog:
    """The cash of each customer or guest whose day reached the log's threshold."""
    return {"items": CashReports(officer).multiple_transactions(**filters.model_dump())}


@router.get(
    "/cash-reports/batch.xml",
    response_class=Response,
    responses={200: {"content": {_XML: {"schema": BINARY}}}},
)
def download_cash_report_batch(
    officer: Officer, service: Served, wanted: Annotated[BatchFilters, Query()]
) -> Response:
    """FinCEN's batch file of one report, or of all that wait. Taking it is recorded."""
    return batch_file(service, officer, wanted)


@router.get("/cash-reports/{report}")
def show_cash_worksheet(officer: Officer, report: ReportId) -> replies.CashWorksheet:
    """One person's cash on one gaming day, and what their identity lacks."""
    return CashReports(officer).worksheet(report)
