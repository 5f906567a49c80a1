"""Changes of rules, staff and controls, voids of open coups, and tables' physical counts."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

from ...domain.events import Recorded
from ...domain.table import floor_events as floor
from ...domain.table.count import CountAmended, CountTaken
from ...domain.table.coup_events import VoidDeclared
from ...domain.venue import credentials, provider_links, staff
from ...domain.venue.controls import ControlsSet
from ..copy_text import Json
from ..projection import Handler, Projection, ProjectionTable, name_of, short_topic

_CHANGES = (
    floor.TableOpened,
    floor.RulesChanged,
    floor.StaffAssigned,
    floor.StaffRelieved,
    floor.TableSuspended,
    floor.TableResumed,
    floor.TimersSet,
    floor.TableClosed,
    staff.StaffAdded,
    staff.RoleGranted,
    staff.RoleRevoked,
    staff.StaffRemoved,
    credentials.TokenIssued,
    credentials.TokenRevoked,
    provider_links.IdentityLinked,
    provider_links.IdentityUnlinked,
)


class ChangeRow(NamedTuple):
    """A change to a table's rules, staff or state, to a member of staff's rights, or to controls.

    For a change of the controls, ``rules`` holds the new controls and ``game`` is null.
    """

    event: int
    time: datetime
    gaming_day: date
    actor: str
    table_name: str | None
    change: str
    staff: str | None
    game: str | None
    detail: str | None
    rules: Json
    reason: str | None
    version: int


class VoidRow(NamedTuple):
    """A coup voided while it was open."""

    event: int
    time: datetime
    gaming_day: date
    actor: str
    table_name: str
    coup: str
    cause: str
    reason: str | None


class CountRow(NamedTuple):
    """One person's count of a table's chips and drop, or an amendment that they approved.

    Of a table's rows for a day, the last with ``agrees_with`` stands.
    """

    event: int
    time: datetime
    gaming_day: date
    actor: str
    table_name: str
    counted_day: date
    closer: int
    drop: int
    agrees_with: str | None


class Floor(Projection):
    name = "floor"
    tables = (
        ProjectionTable(ChangeRow, "change_rows", "changes"),
        ProjectionTable(VoidRow, "void_rows", "voids"),
        ProjectionTable(CountRow, "count_rows", "counts"),
    )

    def handlers(self) -> dict[str, Handler]:
        changes: dict[str, Handler] = {event.topic: _changed for event in _CHANGES}
        return changes | {
            ControlsSet.topic: _controls_set,
            VoidDeclared.topic: _voided,
            CountTaken.topic: _counted,
            CountAmended.topic: _counted,
        }


def _changed(recorded: Recorded, event: Any) -> Iterator[ChangeRow]:
    kind, _, name = recorded.stream.partition(":")
    # Only the tokens of staff, whose ids begin with S, are listed.
    if kind == "credentials" and not name.startswith("S"):
        return
    fields = vars(event)
    rules = fields.get("rules")
    detail = fields.get("post") or fields.get("role") or fields.get("number")
    yield ChangeRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        table_name=name if kind == "table" else None,
        change=short_topic(recorded),
        staff=fields.get("staff") if kind == "table" else name,
        game=rules.game if rules else None,
        detail=None if detail is None else str(detail),
        rules=rules,
        reason=fields.get("reason"),
        version=recorded.version,
    )


def _controls_set(recorded: Recorded, event: ControlsSet) -> Iterator[ChangeRow]:
    for row in _changed(recorded, event):
        yield row._replace(change="controls_set", staff=None, rules=event.controls)


def _voided(recorded: Recorded, event: VoidDeclared) -> Iterator[VoidRow]:
    yield VoidRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        table_name=name_of(recorded),
        coup=event.coup,
        cause=event.cause,
        reason=event.reason,
    )


def _counted(recorded: Recorded, event: CountTaken | CountAmended) -> Iterator[CountRow]:
    yield CountRow(
        event=recorded.position,
        time=recorded.time,
        gaming_day=recorded.day,
        actor=recorded.actor,
        table_name=event.table,
        counted_day=event.day,
        closer=event.closer,
        drop=event.drop,
        agrees_with=event.agrees_with if isinstance(event, CountTaken) else event.requested_by,
    )
