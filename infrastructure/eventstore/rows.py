"""A row of the log, and the one way in which queries fetch it."""

from datetime import date
from functools import partial
from typing import NamedTuple

from eventsourcing.persistence import Notification
from psycopg.rows import RowMaker

from ..postgres.database import Connection, Parameters
from ..postgres.sql import statements

_COLUMNS = statements(__file__)["columns"]


class _Columns(NamedTuple):
    originator_id: str
    originator_version: int
    topic: str
    state: bytes
    #: The position in the log.
    id: int
    key_id: int = 0
    tag: bytes = b""
    day: date | None = None


class Row(_Columns, Notification):
    """eventsourcing's notification, with Croupier's further columns.

    It is a tuple underneath, since every event passes here and a dataclass is slow to make.
    """

    def __init__(self, *values: object) -> None:
        """The tuple holds the values already."""

    def at(self, position: int) -> "Row":
        stream, version, topic, state, _, key_id, tag, day = self
        return make_row((stream, version, topic, state, position, key_id, tag, day))

    def __str__(self) -> str:
        return name_event(self.id, self.originator_id, self.originator_version, self.topic)


def name_event(position: int, stream: str, version: int, topic: str) -> str:
    return f"event {position} ({topic[:60]}, version {version} of {stream[:60]})"


#: Makes a Row of all its columns, with no call into Python.
make_row: RowMaker[Row] = partial(tuple.__new__, Row)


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
