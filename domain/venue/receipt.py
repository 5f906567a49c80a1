"""Receipts, which make a command safe to send again."""

from dataclasses import dataclass
from typing import Any

from ..events import Aggregate, Event


class CommandAnswered(Event):
    """The only event of its stream, whose name derives from the actor and their key."""

    topic = "receipt.command_answered"

    name: str
    #: The number of the actor's token that sent it. Null for Croupier's own commands, and after a
    #: sign-in at the identity provider.
    token: int | None
    #: A keyed hash of the request, after the id of its key: ``1:9f3c…``.
    request: str
    #: The refusal's code, or null if the command was carried out.
    refused: str | None
    answer: dict[str, Any]


@dataclass(kw_only=True)
class Receipt(Aggregate):
    kind = "receipt"
