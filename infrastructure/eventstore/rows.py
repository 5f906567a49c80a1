"""A row of the log, and the one way in which queries fetch it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from eventsourcing.persistence import Notification
from psycopg.rows import RowMaker

from ..postgres.database import Connection, Parameters
from ..postgres.sql import statements

_COLUMNS = statements(__file__)["columns"]


@dataclass(frozen=True)
class Row(Notification):
    """eventsourcing's notification, with Croupier's further columns. ``id`` is its position."""

    originator_id: str
    key_id: int = 0
    tag: bytes = b""
    day: date | None = None

    def __str__(self) -> str:
        return name_event(self.id, self.originator_id, self.originator_version, self.topic)


def name_event(position: int, stream: str, version: int, topic: str) -> str:
    return f"event {position} ({topic[:60]}, version {version} of {stream[:60]})"


def make_row(values: Sequence[Any]) -> Row:
    """``Row(*values)`` in a third of the time, which counts since every event passes here."""
    row = object.__new__(Row)
    stream, version, topic, state, position, key_id, tag, day = values
    fields = row.__dict__
    fields["originator_id"], fields["originator_version"] = stream, version
    fields["topic"], fields["state"], fields["id"] = topic, state, position
    fields["key_id"], fields["tag"], fields["day"] = key_id, tag, day
    return row


def as_rows(cursor: object) -> RowMaker[Row]:
    """The row factory for a query that selects ``{row}``."""
    return make_row


def row_statements(module_file: str) -> dict[str, bytes]:
    """A module's SQL, in which ``{row}`` stands for the columns of a Row in the view records."""
    found = statements(module_file)
    return {name: text.replace(b"{row}", _COLUMNS) for name, text in found.items()}


def fetch_rows(
    connection: Connection, query: bytes, parameters: Parameters, *, prepare: bool | None = None
) -> list[Row]:
    cursor = connection.cursor(binary=True, row_factory=as_rows)
    return cursor.execute(query, parameters, prepare=prepare).fetchall()
