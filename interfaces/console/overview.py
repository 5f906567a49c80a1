"""The first page: the day's figures, what waits for someone, and the state of the proof."""

from datetime import date, timedelta
from itertools import islice
from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import Session
from ...application.exclusion.stored import waiting_matches
from ...application.queries.filters import ReportFilters
from ...application.reports.report import Report, Row
from ...domain.venue.controls import NAMES
from ..exports.readable import Totals
from .day_pages import day_to_audit
from .drilldown import drilldown_link
from .forms import Posted
from .pages import Served, SignedIn, go_to, may_read, query_of, render
from .report_pages import open_reports

router = APIRouter()

_LISTED = 6


def _totals(report: Report, rows: list[Row] | None = None) -> dict[str, str]:
    """``rows`` are the report's, where they have been read already."""
    columns = list(report.definition.columns)
    totals, money = Totals(columns), report.context.money
    for row in report.raw() if rows is None else rows:
        totals.add(row)
    return {c.name: money.plain(totals.sums.get(c.name, 0)) for c in columns if c.total}


def _counted(results: Report, rows: list[Row]) -> dict[str, Any]:
    """The over or short of the tables that have an agreed count."""
    found = [row["over_short"] for row in rows if row["over_short"] is not None]
    over_short = results.context.money.plain(int(sum(found)))
    counted = sum(row["counted_by"] is not None for row in rows)
    return {"over_short": over_short, "counted": counted, "tables": len(rows)}


def _figures(session: Session, day: str) -> dict[str, Any]:
    results = session.report("tables", day=day)
    rows, columns = list(results.raw()), results.definition.columns
    links = [{one.name: drilldown_link(results, row, one.name) for one in columns} for row in rows]
    return {
        "tables": list(zip(results.outward(columns, rows), links, strict=True)),
        "play": _totals(results, rows),
        "unknown_wins": [row["table"] for row in rows if row["win"] is None],
        "has_known_win": not rows or any(row["win"] is not None for row in rows),
        "counts": _counted(results, rows),
        "levies": _totals(session.report("levies", day=day)),
        "cage": _totals(session.report("daily", day=day)),
        "provisional": results.provisional,
    }


def _audit(session: Session) -> dict[str, Any] | None:
    """The day that waits. Its own view may read all its events, so this asks the tables report."""
    waiting = day_to_audit(session)
    if waiting is None:
        return None
    results = session.report("tables", day=waiting.name)
    counts = _counted(results, list(results.raw()))
    return {"day": waiting.name, "is_prepared": bool(waiting.prepared), **counts}


@router.get("/")
def overview(request: Request, session: SignedIn, service: Served) -> Response:
    left_open = session.venue()["left_open"]
    controls: dict[str, Any] = {
        "left_open": left_open,
        "has_no_controls": len(left_open) == len(NAMES),
    }
    if not may_read(request, "reports"):
        return render(request, "welcome.html", reports=open_reports(request), **controls)
    today = service.context.calendar.day_of(service.context.now())
    given: Any = query_of(request).get("day")
    chosen = ReportFilters(day=given).day
    with service.heavy():
        latest = list(session.coups(limit=1, newest_first=True))
        day = chosen or (date.fromisoformat(latest[0]["gaming_day"]) if latest else today)
        figures, alerts = _figures(session, str(day)), None
        waiting_day = _audit(session)
        if may_read(request, "alerts"):
            alerts = list(islice(session.report("alerts", day=day), _LISTED + 1))
    return render(
        request,
        "overview.html",
        day=day,
        is_fallback=not chosen and day < today,
        before=day - timedelta(days=1),
        after=day + timedelta(days=1) if day < today else None,
        waiting_day=waiting_day,
        alerts=alerts,
        disputes=session.disputes(status="open", limit=_LISTED + 1),
        corrections=session.corrections(status="pending", limit=_LISTED + 1),
        listed=_LISTED,
        proof=service.proof(session),
        # Only counted, so that opening the overview is not a look-up of anybody's name.
        matches=len(list(waiting_matches(service.context)))
        if may_read(request, "exclusions")
        else 0,
        **controls,
        **figures,
    )


@router.get("/proof")
def proof(request: Request, session: SignedIn, service: Served) -> Response:
    return render(request, "proof.html", proof=service.proof(session), key=session.public_key())


@router.post("/proof")
def verify_now(session: SignedIn, service: Served, form: Posted) -> Response:
    service.proof(session)  # Only those who may see the result may ask for one.
    service.verifier.start()
    return go_to("/proof")
