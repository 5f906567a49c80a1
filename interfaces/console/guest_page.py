"""A guest: their description, their tables, and whom they have been identified as."""

from fastapi import APIRouter, Request, Response

from ...application.fields import GuestId
from .acting import staff_names
from .pages import SignedIn, render

router = APIRouter()


@router.get("/guests/{guest}")
def show_guest(request: Request, session: SignedIn, guest: GuestId) -> Response:
    file = session.guest(guest)
    return render(request, "guest.html", file=file, staff=staff_names(request, session))
