"""What every casework command has."""

from abc import abstractmethod
from typing import Any, ClassVar

from ..request import Request
from .unit_of_work import CaseworkUnit


class CaseworkCommand(Request):
    """Any compliance officer may send one. List it in commands.py."""

    #: Such as ``case.open``, which gives `croupier case open` and its HTTP route.
    name: ClassVar[str]
    #: The TypedDict of its reply. The OpenAPI document shows it.
    reply: ClassVar[type]
    #: The field, if any, that the command line takes as an argument and not as an option.
    argument: ClassVar[str | None] = None

    @abstractmethod
    def decide(self, work: CaseworkUnit) -> Any:
        """Record the command's events, and return its ``reply``. It may be called again.

        The reply and a refusal's message are stored in the receipt, so they hold no name or note.
        """
