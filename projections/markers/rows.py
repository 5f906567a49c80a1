"""What happened to each marker, and which markers each customer then had outstanding."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ...domain.events import Event, Recorded
from ...domain.markers import marker
from ...domain.markers.postings import MarkersListed
from ...domain.table.game import events_in
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic


class MarkerChangeRow(NamedTuple):
    """An event of a marker. A field that the event does not have is null."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    marker: str
    change: str
    transfer: str
    amount: int | None
    customer: str | None
    table_name: str | None
    owed_since: date | None
    replaces: str | None
    replaced_by: str | None


class MarkerListRow(NamedTuple):
    event: int
    customer: str
    #: The numbers of the outstanding markers, separated by spaces.
    markers: str


class Markers(Projection):
    name = "markers"
    tables = (
        ProjectionTable(MarkerChangeRow, "marker_change_rows", "marker_changes"),
        ProjectionTable(MarkerListRow, "marker_list_rows", "marker_lists"),
    )

    def handlers(self) -> dict[str, Handler]:
        return {
            **{event.topic: _changed for event in events_in(marker)},
            MarkersListed.topic: _listed,
        }


def _changed(recorded: Recorded, event: Event) -> Iterator[MarkerChangeRow]:
    fields = vars(event)
    yield MarkerChangeRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        marker=name_of(recorded),
        change=short_topic(recorded),
        transfer=fields["transfer"],
        amount=fields.get("amount"),
        customer=fields.get("customer"),
        table_name=fields.get("table"),
        owed_since=fields.get("owed_since"),
        replaces=fields.get("replaces"),
        replaced_by=fields.get("replaced_by"),
    )


def _listed(recorded: Recorded, event: MarkersListed) -> Iterator[MarkerListRow]:
    yield MarkerListRow(recorded.position, name_of(recorded), " ".join(event.markers))
