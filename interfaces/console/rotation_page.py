"""The bank's rotation."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import BadInput, Session
from ...application.reports.paging import page_of, rows_before
from ...domain.table.catalogue import GAMES
from .drilldown import drilldown_link
from .errors import refusal
from .pages import Served, SignedIn, query_of, render
from .rotation_picture import plot_of, sittings_of

router = APIRouter()

TENURES_A_PAGE = 24
_FILTERS = ("table", "day", "since", "until", "banker")


@router.get("/rotation")
def rotation_page(request: Request, session: SignedIn, service: Served) -> Response:
    query = query_of(request)
    typed = {name: query[name] for name in _FILTERS if name in query}
    if not request.query_params:
        typed = _latest(session)
    if "day" in typed:
        typed = dict.fromkeys(("since", "until"), typed.pop("day")) | typed
    form: dict[str, Any] = {"typed": typed, "tables": {name: name for name in session.tables()}}
    try:
        with service.heavy():
            report = session.report("rotation", export=False, **typed)
            rows, after = page_of(report, query.get("cursor"), TENURES_A_PAGE)
    except BadInput as error:
        return render(request, "rotation.html", **(form | refusal(error)))
    columns = report.definition.columns
    links = [{one.name: drilldown_link(report, row, one.name) for one in columns} for row in rows]
    tenures = [
        tenure | {"plot": plot_of(tenure), "links": its_links}
        for tenure, its_links in zip(report.outward(columns, rows), links, strict=True)
    ]
    _, before = rows_before(query.get("cursor"), TENURES_A_PAGE)
    return render(
        request,
        "rotation.html",
        sittings=sittings_of(tenures),
        notices=report.notices,
        before=before,
        after=after,
        **form,
    )


def _latest(session: Session) -> dict[str, str]:
    """The table and day of the latest coup, in a game where the bank rotates if there is one."""
    rotating = [name for name, game in GAMES.items() if not game.house_banks]
    for game in (*rotating, None):
        for coup in list(session.coups(game=game, newest_first=True, limit=1)):
            return {"table": coup["table"], "day": coup["gaming_day"]}
    return {}
