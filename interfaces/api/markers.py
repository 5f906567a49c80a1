"""Reading a customer's credit."""

from fastapi import APIRouter

from ...application.fields import CustomerId
from ...application.replies.markers import CreditFile
from .gate import Caller
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute)


@router.get("/accounts/{customer}/credit", tags=["People"])
def show_credit(caller: Caller, customer: CustomerId) -> CreditFile:
    """A customer's credit line, and their outstanding markers."""
    return caller.credit(customer)
