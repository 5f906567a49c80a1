"""A shoe's roads and proof."""

from fastapi import APIRouter, Request, Response

from .pages import SignedIn, render
from .table_picture import headline

router = APIRouter()


@router.get("/shoes/{shoe}")
def shoe_page(request: Request, session: SignedIn, shoe: str) -> Response:
    story = session.shoe(shoe)
    said = {coup["coup"]: headline(coup) for coup in story["coups"] if coup["results"]}
    corrected = [coup["coup"] for coup in story["coups"] if coup["status"] == "corrected"]
    return render(request, "shoe.html", shoe=story, said=said, corrected=corrected)
