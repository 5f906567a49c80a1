"""What was done to each account besides moving its money."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.accounts import account, safeguards
from ...domain.events import Event, Recorded
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic

_ON_AN_ACCOUNT = (
    account.AccountOpened,
    account.IdentityAmended,
    account.CustomerExcluded,
    account.CustomerReinstated,
    account.AccountClosed,
    safeguards.HoldPlaced,
    safeguards.HoldReleased,
    safeguards.IdentityErased,
)


class SafeguardRow(NamedTuple):
    """``reason`` and ``identity`` are salted hashes."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    customer: str | None
    #: An entry of the exclusion register.
    entry: str | None
    change: str
    reason: str | None
    identity: str | None


class Safeguards(Projection):
    name = "safeguards"
    tables = (ProjectionTable(SafeguardRow, "safeguard_rows", "safeguards"),)

    def handlers(self) -> dict[str, Handler]:
        return {event.topic: _on_an_account for event in _ON_AN_ACCOUNT}


def _on_an_account(recorded: Recorded, event: Event) -> Iterator[SafeguardRow]:
    fields = vars(event)
    yield SafeguardRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        customer=name_of(recorded),
        entry=fields.get("entry"),
        change=short_topic(recorded),
        reason=fields.get("reason"),
        identity=fields.get("identity"),
    )
