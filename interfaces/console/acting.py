"""Sending the command that a form describes."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response

from ...application import BadInput, Session
from ...application.commands import Command
from ...application.commands.command import Answer
from .pages import go_to, may_read, render, visit_of
from .typed_amounts import with_amounts_read


def may_send(request: Request, command: type[Command]) -> bool:
    """For choosing what to offer. The application checks again when it is sent."""
    return bool(visit_of(request) and request.state.roles & command.roles)


def send(session: Session, command: type[Command], form: Mapping[str, str], **fixed: Any) -> Answer:
    """The form carries an idempotency key, so that sending it twice acts once."""
    if "key" not in form:
        raise BadInput("bad_key", "this form is incomplete; reload it and send it again")
    fields = {name: form[name] for name in command.model_fields if name in form}
    fields = with_amounts_read(command, fields | fixed, session.context.money)
    return session.do(command(**fields), f"console-{form['key']}")


def show_waiting(request: Request, command: type[Command], answer: Answer) -> Response | None:
    """The page of the request, if the command now waits for a second person."""
    if answer.get("status") != "pending" or "correction" not in answer:
        return None
    if may_read(request, "cases"):
        return go_to(f"/corrections/{answer['correction']}")
    return render(request, "correction_asked.html", correction={"action": command.name} | answer)


def staff_names(request: Request, session: Session) -> dict[str, str]:
    staff = session.staff() if may_read(request, "staff") else []
    return {member["staff"]: member["full_name"] for member in staff}
