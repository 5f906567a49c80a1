"""Downloading the pack of a gaming day, or of a run of days."""

from fastapi import APIRouter, Response

from ...application.queries.filters import Day
from ..api.day_packs import pack_file
from .pages import Served, SignedIn

router = APIRouter()


@router.get("/days/{day}/evidence")
def download_day_pack(
    session: SignedIn, service: Served, day: Day, until: Day | None = None
) -> Response:
    return pack_file(service, session, day, until)
