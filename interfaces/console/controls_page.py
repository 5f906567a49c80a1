"""The venue's controls, and the form that changes them."""

from typing import Any

from fastapi import APIRouter, Request, Response

from ...application import CroupierError, Session
from ...application import commands as c
from ...domain.money import Currency
from ...domain.venue.controls import AMOUNTS, NAMES, Controls
from ..exports.control_words import control_lines
from .acting import may_send, send, show_waiting
from .errors import refusal
from .forms import Posted
from .pages import SignedIn, go_to, may_read, render
from .typed_amounts import read_amount

router = APIRouter()

_OFF = Controls()
#: The controls that are on or off. The others are numbers.
_SWITCHES = frozenset(name for name in NAMES if getattr(_OFF, name) is False)


def _as_typed(value: object) -> str:
    return "on" if value is True else str(value or "")


def _as_sent(name: str, text: str, money: Currency) -> object:
    """An empty box turns its control off. The command refuses what is not understood."""
    if not text:
        return getattr(_OFF, name)
    if name in _SWITCHES:
        return text == "on" or text
    if name in AMOUNTS:
        return read_amount(text, money)
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 20 else text


def _page(request: Request, session: Session, **values: Any) -> Response:
    """The form keeps the values that it showed, so that only those which were changed are sent."""
    venue = session.venue()
    now = {name: _as_typed(venue["controls"][name]) for name in NAMES}
    cases = may_read(request, "cases")
    return render(
        request,
        "controls.html",
        lines=control_lines(venue["controls"]),
        left_open=venue["left_open"],
        switches=_SWITCHES,
        waiting=session.corrections(subject="CONTROLS", status="pending") if cases else [],
        may_change=may_send(request, c.SetControls),
        **{"typed": now | {f"was_{name}": text for name, text in now.items()}, **values},
    )


@router.get("/controls")
def show_controls(request: Request, session: SignedIn) -> Response:
    return _page(request, session)


@router.post("/controls")
def change_controls(request: Request, session: SignedIn, form: Posted) -> Response:
    try:
        changed = {
            name: _as_sent(name, form.get(name, ""), session.context.money)
            for name in NAMES
            if form.get(name) != form.get(f"was_{name}") and "preset" not in form
        }
        answer = send(session, c.SetControls, form, controls=changed)
    except CroupierError as error:
        return _page(request, session, typed=form, **refusal(error))
    return show_waiting(request, c.SetControls, answer) or go_to("/controls")
