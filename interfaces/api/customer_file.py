"""Reading a customer's file."""

from fastapi import APIRouter

from ...application.fields import CustomerId
from ...application.replies.customer_data import CustomerData
from ...application.replies.customer_file import CustomerFile
from .gate import Caller, Served
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute)


@router.get("/accounts/{customer}/file", tags=["People"])
def show_customer_file(caller: Caller, customer: CustomerId) -> CustomerFile:
    """An account with its money at tables, and each hold, exclusion and change of identity."""
    return caller.customer_file(customer)


@router.get("/accounts/{customer}/data", tags=["People"])
def show_customer_data(caller: Caller, service: Served, customer: CustomerId) -> CustomerData:
    """The answer to a customer's request for their own data. Taking it is recorded."""
    with service.heavy():
        return caller.customer_data(customer)
