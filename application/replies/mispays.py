"""Mispays, as commands and replays give them."""

from typing import NotRequired

from typing_extensions import TypedDict

from .values import Money


class MispayAmounts(TypedDict):
    """A person's net gain on a coup. `difference` is owed less paid: a minus means overpaid."""

    customer: str
    owed: Money
    paid: Money
    difference: Money
    #: `open`, `put_right`, `written_off` or `taken_back`.
    status: str


class MispayReply(MispayAmounts):
    """While it waits for a second person, `status` is `pending` and it names the `correction`."""

    coup: str
    transfers: NotRequired[list[str]]
    correction: NotRequired[str]


class MispayView(MispayAmounts):
    """A mispay on a replayed coup. `history` says in sentences what was done about it."""

    dealer: str | None
    history: list[str]
