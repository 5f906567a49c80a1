"""What happened to each guest: their tables, and whom they were identified as."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain import ledger
from ...domain.events import Event, Recorded
from ...domain.guests import guest
from ...domain.table.floor_events import CustomerJoined, CustomerLeft
from ..projection import Handler, Projection, ProjectionTable, name_of

_OWN_EVENTS = (
    guest.GuestArrived,
    guest.GuestIdentified,
    guest.IdentificationUndone,
    guest.DescriptionErased,
)


class GuestStepRow(NamedTuple):
    """``reason`` is a salted hash."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    guest: str
    step: str
    table_name: str | None = None
    customer: str | None = None
    reason: str | None = None


class Guests(Projection):
    name = "guests"
    tables = (ProjectionTable(GuestStepRow, "guest_step_rows", "guest_steps"),)

    def handlers(self) -> dict[str, Handler]:
        return {
            **{event.topic: _own for event in _OWN_EVENTS},
            CustomerJoined.topic: _at_table,
            CustomerLeft.topic: _at_table,
        }


def _row(recorded: Recorded, name: str, step: str) -> GuestStepRow:
    return GuestStepRow(recorded.position, recorded.time, recorded.day, recorded.actor, name, step)


def _own(recorded: Recorded, event: Event) -> Iterator[GuestStepRow]:
    row = _row(recorded, name_of(recorded), event.topic.removeprefix("guest."))
    yield row._replace(customer=vars(event).get("customer"), reason=vars(event).get("reason"))


def _at_table(recorded: Recorded, event: CustomerJoined | CustomerLeft) -> Iterator[GuestStepRow]:
    if ledger.is_guest(event.customer):
        step = "joined" if isinstance(event, CustomerJoined) else "left"
        yield _row(recorded, event.customer, step)._replace(table_name=name_of(recorded))
