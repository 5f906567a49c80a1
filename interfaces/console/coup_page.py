"""A coup replayed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from ...application import Session
from ...application.commands import OpenDispute
from ...application.queries.views import View
from ...application.replies.cases import CorrectionView
from .acting import may_send, staff_names
from .coup_steps import CUSTOMERS_A_PAGE, customers_of, lines_of
from .pages import SignedIn, may_read, query_of, render
from .table_picture import headline, layers_of
from .wording import CUSTOMER_ID

router = APIRouter()

#: The page lists this many disputes, corrections and differences.
_LISTED = 20


@router.get("/coups/{coup}")
def replay_page(
    request: Request,
    session: SignedIn,
    coup: str,
    step: Annotated[int | None, Query(ge=1)] = None,
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    story = session.replay(coup)
    everyone, sought = customers_of(story), query_of(request).get("customer", "").upper()[:20]
    pages = max(1, -(-len(everyone) // CUSTOMERS_A_PAGE))
    page = (
        everyone.index(sought) // CUSTOMERS_A_PAGE + 1 if sought in everyone else min(page, pages)
    )
    start = (page - 1) * CUSTOMERS_A_PAGE
    customers = everyone[start : start + CUSTOMERS_A_PAGE]
    lines = lines_of(story, customers)
    ending = max(number for number, line in enumerate(lines, 1) if line.step["part"] == "coup")
    layers = layers_of(story, lines, sorted(customers, key=lambda customer: customer != sought))
    corrections = list(_corrections(story, customers))[-_LISTED:]
    cards = (card for outcome in (story, *corrections) for card in outcome["cards"])
    cases = may_read(request, "cases")
    disputes = session.disputes(coup=story["coup"], limit=_LISTED) if cases else []
    return render(
        request,
        "coup.html",
        story=story,
        lines=lines,
        current=min(step or ending, len(lines)),
        layers=layers,
        faces=sorted({card["card"] for card in cards if card["card"]}),
        headline=headline,
        customers=customers,
        crowd={"size": len(everyone), "first": start + 1, "page": page, "pages": pages},
        sought={"customer": sought, "absent": sought and sought not in everyone},
        corrections=corrections,
        disputes=disputes,
        waiting=_waiting(session, story) if cases else [],
        on_accounts=_on_accounts(session, [dispute["dispute"] for dispute in disputes]),
        earlier=_neighbour(session, story, newest_first=True),
        later=_neighbour(session, story, newest_first=False),
        staff=staff_names(request, session),
        may_dispute=may_send(request, OpenDispute),
        listed=_LISTED,
    )


def _waiting(session: Session, story: View) -> list[CorrectionView]:
    """Corrections of the coup, or of its whole shoe, that wait for approval."""
    subjects = (story["coup"], f"{story['table']}-{story['shoe']}")
    return [one for name in subjects for one in session.corrections(subject=name, status="pending")]


def _on_accounts(session: Session, disputes: Sequence[str]) -> list[CorrectionView]:
    """Corrections of customers' accounts under these disputes, unless they were rejected."""
    return [
        one
        for dispute in disputes
        for one in session.corrections(dispute=dispute)
        if CUSTOMER_ID.fullmatch(one["subject"]) and one["status"] != "rejected"
    ]


def _neighbour(session: Session, story: View, *, newest_first: bool) -> str | None:
    found = session.coups(
        table=story["table"], cursor=story["event"], newest_first=newest_first, limit=1
    )
    return next((record["coup"] for record in list(found)), None)


def _corrections(story: View, customers: Sequence[str]) -> Iterator[View]:
    """Each with what stood ``before`` it, and the old and new ``nets`` of this page's customers."""
    for before, after in pairwise((story, *story["corrections"])):
        pairs = zip(before["wagers"], after["wagers"], strict=False)
        nets = [(old, new) for old, new in pairs if old["customer"] in customers]
        yield {**after, "before": before, "nets": nets}
