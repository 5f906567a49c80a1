"""Downloading a gaming day's pack."""

from fastapi import APIRouter, Response

from ...application.queries.filters import Day
from ..api.day_packs import pack_file
from .pages import Served, SignedIn

router = APIRouter()


@router.get("/days/{day}/evidence")
def download_day_pack(session: SignedIn, service: Served, day: Day) -> Response:
    return pack_file(service, session, day, None)
