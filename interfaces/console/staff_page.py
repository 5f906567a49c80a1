"""The members of staff, and their roles."""

from fastapi import APIRouter, Request, Response

from ...application import commands as c
from .acting import may_send
from .pages import SignedIn, render

router = APIRouter()


@router.get("/staff")
def list_staff(request: Request, session: SignedIn) -> Response:
    may_change = may_send(request, c.GrantRole)
    return render(request, "staff.html", members=session.staff(), may_change=may_change)
