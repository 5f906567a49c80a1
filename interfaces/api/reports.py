"""Reports, as pages of rows or as files, and coups as a file."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response
from pydantic import Field
from typing_extensions import TypedDict

from ...application.queries.filters import CoupFilters, ReportFilters
from ...application.reports.catalogue import REPORTS
from ...application.reports.paging import page_of
from ..exports.formats import FORMATS, Format
from .downloads import BINARY, coups_file, report_file
from .gate import Caller, Served
from .paging import DEFAULT_LIMIT, Cursor, Limit, Page
from .report_rows import any_row
from .routing import UnfilteredRoute

router = APIRouter(tags=["Reports"], route_class=UnfilteredRoute)

_Name = Annotated[str, Path(json_schema_extra={"enum": [*REPORTS]})]


class _PageQuery(ReportFilters):
    cursor: Cursor = None
    limit: Limit = DEFAULT_LIMIT


class _FileQuery(ReportFilters):
    format: str = Field(json_schema_extra={"enum": [*FORMATS]})


class ReportColumn(TypedDict):
    name: str
    kind: str


class ReportDefinition(TypedDict):
    name: str
    title: str
    filters: list[str]
    columns: list[ReportColumn]


class ReportPage(Page[dict[str, Any]]):
    position: Annotated[int, Field(description="The last event that the report covers.")]
    provisional: Annotated[
        bool, Field(description="The period takes in a day that can still change.")
    ]
    notices: list[str]


def _file_schema(form: Format) -> dict[str, Any]:
    if form.media_type == "application/json":
        return {"type": "array", "items": any_row()}
    return BINARY if form.binary else {"type": "string"}


_FILES = {form.media_type: {"schema": _file_schema(form)} for form in FORMATS.values()}


def _filters(query: ReportFilters) -> dict[str, Any]:
    return query.model_dump(include=set(ReportFilters.model_fields), exclude_defaults=True)


@router.get("/reports")
def list_reports() -> Page[ReportDefinition]:
    """The reports, with their filters and columns."""
    items: list[ReportDefinition] = [
        {
            "name": report.name,
            "title": report.title,
            "filters": list(report.filters),
            "columns": [{"name": column.name, "kind": column.kind} for column in report.columns],
        }
        for report in REPORTS.values()
    ]
    return Page(items=items, next=None)


@router.get("/reports/{name}")
def read_report(
    caller: Caller, service: Served, name: _Name, query: Annotated[_PageQuery, Query()]
) -> ReportPage:
    """A report's rows. Each further page costs more, so take a long report as a file."""
    with service.heavy():
        report = caller.report(name, export=True, **_filters(query))
        rows, cursor = page_of(report, query.cursor, query.limit)
    return ReportPage(
        items=list(report.outward(report.definition.columns, rows)),
        next=cursor,
        position=report.position,
        provisional=report.provisional,
        notices=report.notices,
    )


@router.get(
    "/reports/{name}/file",
    response_class=Response,
    responses={200: {"content": _FILES}},
)
def download_report(
    caller: Caller, service: Served, name: _Name, query: Annotated[_FileQuery, Query()]
) -> Response:
    """A whole report as a file. Taking it is recorded."""
    return report_file(service, caller, name, query.format, _filters(query))


@router.get(
    "/coups.csv",
    response_class=Response,
    responses={200: {"content": {FORMATS["csv"].media_type: {"schema": {"type": "string"}}}}},
)
def download_coups(
    caller: Caller, service: Served, filters: Annotated[CoupFilters, Query()]
) -> Response:
    """Coup records as CSV, one row a coup. Taking it is recorded."""
    return coups_file(service, caller, filters)
