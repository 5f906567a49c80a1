"""A customer's account, their money at tables, and the holds and exclusions on them."""

from decimal import Decimal
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from ...application import CroupierError, Session
from ...application import commands as c
from ...application.fields import CustomerId, PatronId
from ...application.replies.disputes import CorrectionNotice
from ...domain.ledger import is_guest
from ..api.downloads import attachment
from .acting import may_send, send, staff_names
from .errors import refusal
from .forms import Posted
from .pages import Served, SignedIn, go_to, may_read, render

router = APIRouter()


def _behind_debt(notices: list[CorrectionNotice]) -> list[str]:
    """The corrections that have added to the customer's debt since it was last nothing."""
    found: list[str] = []
    for notice in notices:
        before, after = Decimal(notice["debt_before"]), Decimal(notice["debt_after"])
        if after > before:
            found = [*(found if before else []), notice["correction"]]
    return found


def _page(request: Request, session: Session, customer: str, **values: Any) -> Response:
    account = session.customer_file(customer)
    cases = may_read(request, "cases")
    found = session.customers(customer) if may_read(request, "identities") else []
    return render(
        request,
        "customer.html",
        account=account,
        credit=session.credit(customer),
        identity=next((one for one in found if one["customer"] == customer), None),
        corrections=session.corrections(subject=customer) if cases else [],
        staff=staff_names(request, session),
        entries=session.safeguards(customer)["entries"] if may_read(request, "safeguards") else [],
        behind_debt=_behind_debt(account["notices"] or []),
        may_dispute=may_send(request, c.OpenDispute),
        may_hold=may_send(request, c.PlaceHold),
        may_take_over="compliance" in request.state.roles
        and session.venue()["controls"]["compliance_decides"],
        may_adjust=may_send(request, c.RequestAdjustment),
        may_reverse=may_send(request, c.RequestReversal),
        **{"typed": {}, **values},
    )


@router.get("/customers/{customer}")
def show_customer(request: Request, session: SignedIn, customer: PatronId) -> Response:
    """Wherever a page links to a customer, it may be naming a guest."""
    return go_to(f"/guests/{customer}") if is_guest(customer) else _page(request, session, customer)


@router.get("/customers/{customer}/data.json")
def download_customer_data(session: SignedIn, service: Served, customer: CustomerId) -> Response:
    with service.heavy():
        data = session.customer_data(customer)
    return JSONResponse(data, headers=attachment(f"data-{customer}.json"))


@router.post("/customers/{customer}/{step}")
def hold_or_release(
    request: Request,
    session: SignedIn,
    form: Posted,
    customer: CustomerId,
    step: Literal["hold", "release"],
) -> Response:
    try:
        send(session, c.PlaceHold if step == "hold" else c.ReleaseHold, form, customer=customer)
    except CroupierError as error:
        return _page(request, session, customer, typed=form, **refusal(error))
    return go_to(f"/customers/{customer}")
