"""The usual pages of a person and of a coup, reached from an alert or a case.

At their usual addresses the venue's record of access and the service's log would show whom and
what compliance is looking at. Here only the casework log does.
"""

from typing import Annotated, cast

from fastapi import Query, Request, Response

from ...application import Session
from ...application.casework.session import Casework
from ...application.fields import PatronId
from ...domain.ledger import is_guest
from .casework_base import Officer, casework_router
from .coup_page import replay_page
from .customer_page import show_customer
from .guest_page import show_guest

router = casework_router()


def _reader(officer: Casework) -> Session:
    """These pages only read, which is the part of a Session that the officer's reader has."""
    return cast(Session, officer.venue)


@router.get("/people/{person}")
def show_person(request: Request, officer: Officer, person: PatronId) -> Response:
    return (show_guest if is_guest(person) else show_customer)(request, _reader(officer), person)


@router.get("/coups/{coup}")
def show_coup(
    request: Request,
    officer: Officer,
    coup: str,
    step: Annotated[int | None, Query(ge=1)] = None,
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    return replay_page(request, _reader(officer), coup, step, page)
