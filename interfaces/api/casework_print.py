"""A compliance case as a PDF."""

from fastapi import Response

from ...application.casework.case_commands import CaseId
from ...application.queries.filters import Day
from ..exports.casework import export_case
from .casework_routing import Officer, casework_router
from .disputes import AS_PDF
from .downloads import attachment
from .gate import Served

router = casework_router()


@router.get("/cases/{case}/file.pdf", **AS_PDF)
def download_case(
    officer: Officer,
    service: Served,
    case: CaseId,
    since: Day | None = None,
    until: Day | None = None,
) -> Response:
    """A case and its money as a PDF, marked as secret. The casework log records who took it."""
    with service.heavy():
        file = export_case(officer, case, since, until)
    return Response(file.content, media_type="application/pdf", headers=attachment(file.name))
