"""The pack of a gaming day, or of a run of days."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...application import Session
from ...application.queries.filters import Day
from ..service.service import Service
from .downloads import BINARY, attachment, draft_file, sent_file
from .gate import Caller, Served

router = APIRouter(tags=["Daily audit"])

_ZIP = "application/zip"


def pack_file(service: Service, session: Session, day: date, until: date | None) -> Response:
    with service.heavy(), draft_file() as file:
        session.day_pack(day, file, until=until)
    name = f"days-{day}-to-{until}" if until and until != day else f"day-{day}"
    return sent_file(file, _ZIP, attachment(f"{name}.zip"))


@router.get(
    "/days/{day}/evidence",
    response_class=Response,
    responses={200: {"content": {_ZIP: {"schema": BINARY}}}},
)
def export_day_pack(
    caller: Caller,
    service: Served,
    day: Day,
    until: Annotated[Day | None, Query(description="The last day of a run of days.")] = None,
) -> Response:
    """An ended day's pack, for compliance and auditors. Taking it is recorded."""
    return pack_file(service, caller, day, until)
