"""A gaming day's book as a PDF."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from ...application import Session
from ..exports.day_book import export_day_book
from ..service.service import Service
from .downloads import BINARY, attachment
from .gate import Caller, Served

router = APIRouter(tags=["Daily audit"])

_PDF = "application/pdf"


def book_file(service: Service, session: Session, day: str) -> Response:
    with service.heavy():
        file = export_day_book(session, day)
    headers = attachment(file.name) | {"Croupier-Provisional": str(not file.signed).lower()}
    return Response(file.content, media_type=_PDF, headers=headers)


@router.get(
    "/days/{day}/book.pdf",
    response_class=Response,
    responses={200: {"content": {_PDF: {"schema": BINARY}}}},
)
def download_day_book(
    caller: Caller, service: Served, day: Annotated[str, Path(json_schema_extra={"format": "date"})]
) -> Response:
    """An ended day's book, marked as a draft until the day is signed. Taking it is recorded."""
    return book_file(service, caller, day)
