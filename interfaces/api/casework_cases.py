"""The readings of compliance's review queue and cases."""

from ...application.casework import case_money, case_views, review_views
from ...application.casework.alert_details import alert_details
from ...application.casework.case_commands import CaseId
from ...application.casework.review_commands import AlertId
from ...application.fields import PatronId, StaffId
from ...application.queries.filters import Day
from ...application.replies import casework as replies
from .casework_routing import Officer, casework_router
from .paging import DEFAULT_LIMIT, Cursor, Limit, NumberCursor, Page, after_cursor, page

router = casework_router()


@router.get("/queue")
def show_review_queue(officer: Officer) -> replies.ReviewQueue:
    """Every pattern that waits for a review, the longest waiting first."""
    return {"patterns": review_views.review_queue(officer)}


@router.get("/alerts/{alert}")
def show_alert_details(officer: Officer, alert: AlertId) -> replies.AlertDetails:
    """An alert with all its coups, stakes and transfers."""
    return alert_details(officer, alert)


@router.get("/reviews")
def list_reviews(
    officer: Officer, cursor: NumberCursor = 0, limit: Limit = DEFAULT_LIMIT
) -> Page[replies.ReviewStep]:
    """Every review, oldest first."""
    steps, end = review_views.review_history(officer), cursor + limit
    return {"items": steps[cursor:end], "next": str(end) if end < len(steps) else None}


@router.get("/reviews/{alert}")
def show_alert_review(officer: Officer, alert: AlertId) -> replies.AlertReview:
    """An alert, whether it waits, and the reviews of its pattern."""
    return review_views.alert_review(officer, alert)


@router.get("/cases")
def list_cases(
    officer: Officer,
    status: replies.CaseStatus | None = None,
    owner: StaffId | None = None,
    person: PatronId | None = None,
    overdue: bool = False,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[replies.CaseSummary]:
    """The cases, oldest first."""
    found = case_views.list_cases(
        officer, status=status, owner=owner, person=person, overdue=overdue
    )
    return page(after_cursor(found, "case", cursor), limit, "case")


@router.get("/cases/{case}")
def show_case(officer: Officer, case: CaseId) -> replies.CaseFile:
    """A case, with what it holds, its decision and its notes."""
    return case_views.case_file(officer, case)


@router.get("/cases/{case}/money")
def show_case_money(
    officer: Officer, case: CaseId, since: Day | None = None, until: Day | None = None
) -> replies.CaseMoney:
    """How the money of a case's people came in, what was risked, and how it left."""
    return case_money.case_money(officer, case, since=since, until=until)
