"""Links between staff and their identities at the identity provider."""

from typing import Literal

from typing_extensions import TypedDict


class LinkReply(TypedDict):
    """A link is `unconfirmed` until its owner first signs in with it."""

    staff: str
    link: Literal["none", "unconfirmed", "confirmed"]
