"""The casework log's own page: whether it verifies, and who has used it."""

from fastapi import Request, Response

from ...application.casework.upkeep import record_of_access
from .casework_base import Officer, casework_router
from .pages import render

router = casework_router()

_MOST_SHOWN = 200


@router.get("/log")
def show_casework_log(request: Request, officer: Officer) -> Response:
    result = officer.verify()
    access = record_of_access(officer)[::-1][:_MOST_SHOWN] if result["ok"] else []
    names = officer.context.texts.staff_names()
    return render(request, "casework_log.html", result=result, access=access, names=names)
