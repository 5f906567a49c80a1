"""A dispute's statement and a correction's notices, as JSON and as PDFs."""

from typing import Any

from fastapi import APIRouter, Response

from ...application import Session
from ...application.fields import CorrectionId, CustomerId, DisputeId
from ...application.replies.disputes import CorrectionNotice, DisputeStatement
from ..exports.disputes import export_dispute, export_notices
from ..service.service import Service
from .downloads import BINARY, attachment
from .gate import Caller, Served
from .paging import DEFAULT_LIMIT, Cursor, Limit, Page, after_cursor, page
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute, tags=["Cases"])

_PDF = "application/pdf"
AS_PDF: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {_PDF: {"schema": BINARY}}}},
}


def dispute_pdf(service: Service, session: Session, dispute: str, for_customer: bool) -> Response:
    with service.heavy():
        file = export_dispute(session, dispute, for_customer=for_customer)
    return Response(file.content, media_type=_PDF, headers=attachment(file.name))


def notices_pdf(
    service: Service, session: Session, correction: str, customer: str | None
) -> Response:
    with service.heavy():
        file = export_notices(session, correction, customer)
    return Response(file.content, media_type=_PDF, headers=attachment(file.name))


@router.get("/disputes/{dispute}/statement")
def show_dispute_statement(
    caller: Caller, dispute: DisputeId, for_customer: bool = False
) -> DisputeStatement:
    """A dispute with its money, coups and corrections. The customer's copy names nobody else."""
    return caller.dispute_statement(dispute, for_customer=for_customer)


@router.get("/disputes/{dispute}/statement.pdf", **AS_PDF)
def download_dispute_statement(
    caller: Caller, service: Served, dispute: DisputeId, for_customer: bool = False
) -> Response:
    """The statement as a PDF. Taking it is recorded."""
    return dispute_pdf(service, caller, dispute, for_customer)


@router.get("/corrections/{correction}/notices")
def list_correction_notices(
    caller: Caller, correction: CorrectionId, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Page[CorrectionNotice]:
    """What a correction did to each customer whose money it moved."""
    notices = caller.correction_notices(correction)
    return page(after_cursor(notices, "customer", cursor), limit, "customer")


@router.get("/corrections/{correction}/notices.pdf", **AS_PDF)
def download_correction_notices(
    caller: Caller, service: Served, correction: CorrectionId, customer: CustomerId | None = None
) -> Response:
    """The notices as a PDF, each from a new page. Taking it is recorded."""
    return notices_pdf(service, caller, correction, customer)
