"""Each mispay as it was recorded, and each change of its status. The money is in the ledger."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.events import Recorded
from ...domain.mispays.events import MispayRecorded, MispayStatusChanged
from ..projection import Handler, Projection, ProjectionTable


class MispayStepRow(NamedTuple):
    """Only the step that records a mispay has its dealer and amounts. ``reason`` is a hash."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    table_name: str
    coup: str
    customer: str
    status: str
    dealer: str | None
    owed: int | None
    paid: int | None
    reason: str | None


class MispaySteps(Projection):
    name = "mispays"
    tables = (ProjectionTable(MispayStepRow, "mispay_step_rows", "mispay_steps"),)

    def handlers(self) -> dict[str, Handler]:
        return {MispayRecorded.topic: _step, MispayStatusChanged.topic: _step}


def _step(
    recorded: Recorded, event: MispayRecorded | MispayStatusChanged
) -> Iterator[MispayStepRow]:
    fields = vars(event)
    yield MispayStepRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        table_name=event.coup.partition("-")[0],
        coup=event.coup,
        customer=event.customer,
        status=fields.get("status", "open"),
        dealer=fields.get("dealer"),
        owed=fields.get("owed"),
        paid=fields.get("paid"),
        reason=event.reason,
    )
