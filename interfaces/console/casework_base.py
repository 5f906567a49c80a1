"""What the pages of casework share. They lie under /casework, and take ``officer: Officer``.

Such a page reads the venue through ``officer.venue``, and never takes ``SignedIn``, whose
look-ups are recorded in the venue's log. ``Posted`` and ``render`` serve it as they do any page.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Depends

from ...application import BadInput
from ...application.casework.command import CaseworkCommand
from ...application.casework.session import Casework
from ...application.commands.command import Answer
from .pages import SignedIn


def _officer(session: SignedIn) -> Casework:
    casework = Casework(session.context, session.guard.claim)
    casework.guard.permit("casework")
    return casework


Officer = Annotated[Casework, Depends(_officer)]


def casework_router() -> APIRouter:
    """The role is checked before anything else. List the module that holds it in app.py."""
    return APIRouter(prefix="/casework", dependencies=[Depends(_officer)])


def send(
    officer: Casework, command: type[CaseworkCommand], form: Mapping[str, str], **fixed: Any
) -> Answer:
    """The form carries an idempotency key, so that sending it twice acts once."""
    if "key" not in form:
        raise BadInput("bad_key", "this form is incomplete; reload it and send it again")
    fields = {name: form[name] for name in command.model_fields if name in form}
    return officer.do(command(**fields | fixed), f"console-{form['key']}")
