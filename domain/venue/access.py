"""The record of who signed in, was denied, looked up an identity or took an export."""

from dataclasses import dataclass
from typing import Literal

from ..events import Aggregate, Event

Activity = Literal["sign_in", "sign_in_refused", "denied", "identity_lookup", "export"]


class AccessRecorded(Event):
    """The only event of its stream. ``subject`` is ids, after any command's or report's name."""

    topic = "access.recorded"

    activity: Activity
    subject: str
    #: The PostgreSQL login, for someone who came with no token.
    login: str | None = None


@dataclass(kw_only=True)
class Access(Aggregate):
    kind = "access"
