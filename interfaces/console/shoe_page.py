"""A shoe's roads and proof."""

from fastapi import APIRouter, Request, Response

from ...application.commands import RequestUnwinding
from .acting import may_send
from .pages import SignedIn, may_read, render
from .table_picture import headline

router = APIRouter()


@router.get("/shoes/{shoe}")
def shoe_page(request: Request, session: SignedIn, shoe: str) -> Response:
    story = session.shoe(shoe)
    said = {coup["coup"]: headline(coup) for coup in story["coups"] if coup["results"]}
    corrected = [coup["coup"] for coup in story["coups"] if coup["status"] == "corrected"]
    cases = may_read(request, "cases")
    return render(
        request,
        "shoe.html",
        shoe=story,
        said=said,
        corrected=corrected,
        corrections=session.corrections(subject=story["shoe"]) if cases else [],
        may_unwind=bool(story["retired"] and said) and may_send(request, RequestUnwinding),
    )
