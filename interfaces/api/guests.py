"""Reading about a guest."""

from fastapi import APIRouter

from ...application.fields import GuestId
from ...application.replies.guests import GuestFile
from .gate import Caller
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute)


@router.get("/guests/{guest}", tags=["People"])
def show_guest(caller: Caller, guest: GuestId) -> GuestFile:
    """A guest's description, tables and identifications."""
    return caller.guest(guest)
