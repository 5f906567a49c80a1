"""Changes of rules and staff, voids of open coups, and tables' physical counts."""

from typing import Any

from pydantic_core import to_json

from ...domain.events import Recorded
from ...domain.table import floor_events as floor
from ...domain.table.count import CountTaken
from ...domain.table.coup_events import VoidDeclared
from ...domain.venue import credentials, staff
from ..projection import NULL, Handler, Projection, Rows, Sheet, stamp

CHANGES = Sheet("change_rows", "changes")
VOIDS = Sheet("void_rows", "voids")
COUNTS = Sheet("count_rows", "counts")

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
    credentials.TokenIssued,
    credentials.TokenRevoked,
)


class Floor(Projection):
    name = "floor"
    sheets = (CHANGES, VOIDS, COUNTS)

    def handlers(self) -> dict[str, Handler]:
        changes: dict[str, Handler] = {event.topic: _changed for event in _CHANGES}
        return changes | {VoidDeclared.topic: _voided, CountTaken.topic: _counted}


def _line(recorded: Recorded, *values: object) -> str:
    rest = "\t".join(NULL if value is None else str(value) for value in values)
    return (
        f"{recorded.position}\t{stamp(recorded.time)}\t{recorded.day}\t{recorded.actor}\t{rest}\n"
    )


def _changed(recorded: Recorded, event: Any, rows: Rows) -> None:
    kind, _, name = recorded.stream.partition(":")
    if kind == "credentials" and not name.startswith("S"):
        return
    fields = event.__dict__
    rules = fields.get("rules")
    rows[CHANGES].append(
        _line(
            recorded,
            name if kind == "table" else None,
            event.topic.partition(".")[2],
            fields.get("staff") if kind == "table" else name,
            rules and rules.game,
            fields.get("post") or fields.get("role") or fields.get("number"),
            rules and to_json(rules).decode(),
            fields.get("reason"),
            recorded.version,
        )
    )


def _voided(recorded: Recorded, event: VoidDeclared, rows: Rows) -> None:
    table = recorded.stream.partition(":")[2]
    rows[VOIDS].append(_line(recorded, table, event.coup, event.cause, event.reason))


def _counted(recorded: Recorded, event: CountTaken, rows: Rows) -> None:
    figures = event.table, event.day, event.closer, event.drop, event.agrees_with
    rows[COUNTS].append(_line(recorded, *figures))
