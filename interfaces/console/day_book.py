"""Downloading a gaming day's book."""

from fastapi import APIRouter, Response

from ..api.day_book import book_file
from .pages import Served, SignedIn

router = APIRouter()


@router.get("/days/{day}/book.pdf")
def download_day_book(session: SignedIn, service: Served, day: str) -> Response:
    return book_file(service, session, day)
