"""The daily audit: the list of days, one day, and the steps that lead to its signature."""

from bisect import bisect_left
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from ...application import BadInput, CroupierError, Refusal, Session
from ...application import commands as c
from ...application.days.ending import first_day
from ...application.queries.filters import Day
from ...application.replies.days import DayException, DayView
from ...domain.days.audit import THE_SIGNING, DayAudit, Signing
from .acting import send, staff_names
from .count_pages import require_sender
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, query_of, render, service_of
from .wording import address

router = APIRouter()

PAGE_DAYS = 31
#: A tick box has this before its name, and holds the ids of one or more exceptions.
_TICK = "tick_"


class _Step(NamedTuple):
    command: type[c.Command]
    template: str


#: Each has a page that says what it will do, and asks to confirm.
_STEPS = {
    "start": _Step(c.StartSigning, "day_start.html"),
    "prepare": _Step(c.PrepareDay, "day_prepare.html"),
    "sign": _Step(c.SignDay, "day_sign.html"),
}


def _audit_of(session: Session, day: date | str) -> DayAudit:
    return session.context.aggregates.load(DayAudit, str(day))


def day_to_audit(session: Session) -> DayAudit | None:
    """The oldest day that is past its cut-off and waits for a signature.

    Where the venue has chosen no first day to sign, it is the latest such day.
    """
    context = session.context
    today = context.calendar.day_of(context.now())
    chosen = context.aggregates.load(Signing, THE_SIGNING).first_day
    first = chosen or max(first_day(context), today - timedelta(days=1))
    days = [first + timedelta(days=n) for n in range((today - first).days)]
    # Days are signed in order, so a few of them show where the signatures stop.
    signed = bisect_left(days, True, key=lambda day: not _audit_of(session, day).signed)
    return _audit_of(session, days[signed]) if signed < len(days) else None


@router.get("/days")
def list_days(request: Request, session: SignedIn, until: Day | None = None) -> Response:
    listed = [one for one in reversed(session.days()) if one["day"] <= str(until or date.max)]
    with service_of(request).heavy():
        due = day_to_audit(session)
        waiting = session.day(due.name) if due else None
    return render(
        request,
        "days.html",
        days=listed[:PAGE_DAYS],
        until=until,
        earlier=listed[PAGE_DAYS]["day"] if len(listed) > PAGE_DAYS else None,
        waiting=waiting,
    )


def _rows_address(exception: DayException) -> str | None:
    rows = exception["leads_to"]
    if rows["correction"]:
        return f"/corrections/{quote(rows['correction'])}"
    if rows["coup"]:
        return f"/coups/{quote(rows['coup'])}"
    if rows["report"]:
        return address(f"/reports/{rows['report']}", **rows["filters"])
    return "/proof"


def _still_to_post(view: DayView) -> dict[str, str]:
    """Each table's over or short, less what an earlier preparation of the day has posted."""
    due = {row["table"]: Decimal(row["over_short"] or 0) for row in view["figures"]["tables"]}
    for posting in view["postings"]:
        due[posting["table"]] = due.get(posting["table"], 0) - Decimal(posting["amount"])
    return {table: str(amount) for table, amount in due.items() if amount}


def _over_and_short(view: DayView) -> str:
    """Each table's, or the drop and win that its count gives, as one text for a form to carry."""
    rows = view["figures"]["tables"]
    found = {
        row["table"]: row["over_short"] or f"{row['drop']}:{row['win']}"
        for row in rows
        if row["counted"]
    }
    return " ".join(f"{table}:{result}" for table, result in found.items()) or "-"


def _require_as_shown(session: Session, day: date, form: dict[str, str]) -> None:
    if form.get("shown") != _over_and_short(session.day(day)):
        raise Refusal("preview_outdated", "a count has changed meanwhile; read this page again")


def _page(request: Request, session: Session, template: str, day: date, **values: Any) -> Response:
    with service_of(request).heavy():
        view = session.day(day)
    by_title = defaultdict(list)
    for exception in view["exceptions"]:
        by_title[exception["title"]].append(exception)
    today = session.context.calendar.day_of(session.context.now())
    return render(
        request,
        template,
        view=view,
        exceptions=by_title,
        rows_address=_rows_address,
        to_count=[
            one["leads_to"]["table"] for one in view["exceptions"] if one["kind"] == "not_counted"
        ],
        to_post=_still_to_post(view),
        over_and_short=_over_and_short(view),
        has_signed_day=view["first_day"] and _audit_of(session, view["first_day"]).signed,
        staff=staff_names(request, session),
        before=day - timedelta(days=1),
        after=day + timedelta(days=1) if day < today else None,
        today=today,
        **{"typed": query_of(request), **values},
    )


@router.get("/days/{day}")
def show_day(request: Request, session: SignedIn, day: Day) -> Response:
    return _page(request, session, "day.html", day)


@router.post("/days/{day}")
def explain(request: Request, session: SignedIn, form: Posted, day: Day) -> Response:
    require_sender(request, c.ExplainExceptions)
    ticked = [ids for name, ids in form.items() if name.startswith(_TICK)]
    chosen = list(dict.fromkeys("\n".join(ticked).splitlines()))
    try:
        if not chosen:
            raise BadInput("bad_request", "tick the exceptions that this explains")
        send(session, c.ExplainExceptions, form, day=day, exceptions=chosen)
    except CroupierError as error:
        return _page(request, session, "day.html", day, typed=form, **refusal(error))
    return go_to(f"/days/{day}")


def _add_step(name: str, step: _Step) -> None:
    """The name is spelt out, since a parameter would also catch the address of the day's book."""

    @router.get(f"/days/{{day}}/{name}")
    def show_step(request: Request, session: SignedIn, day: Day) -> Response:
        require_sender(request, step.command)
        return _page(request, session, step.template, day)

    @router.post(f"/days/{{day}}/{name}")
    def take_step(request: Request, session: SignedIn, form: Posted, day: Day) -> Response:
        require_sender(request, step.command)
        try:
            if step.command is c.PrepareDay:
                _require_as_shown(session, day, form)
            send(session, step.command, form, day=day)
        except CroupierError as error:
            return _page(request, session, step.template, day, typed=form, **refusal(error))
        return go_to(f"/days/{day}")


for _name, _step in _STEPS.items():
    _add_step(_name, _step)
