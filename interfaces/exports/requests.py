"""What the command line and the console say of a request that needs a second person."""

from ...application.commands import Approve
from ...application.commands.approval import WAITING_COMMANDS


def approvers_of(action: str) -> frozenset[str]:
    """The roles that may approve. ``action`` is a kind of correction, or a command's name."""
    waiting = WAITING_COMMANDS.get(action)
    return Approve.roles & waiting.approvers if waiting else Approve.roles
