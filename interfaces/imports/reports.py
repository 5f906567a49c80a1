"""What every import says about the file that it read."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ValidationError

from ...application import Session
from ..spreadsheets.list_kinds import BadRow, ListKind, ListOptions, ReadList
from ..spreadsheets.lists import read_list


def read_for(
    session: Session, data: bytes, kind: ListKind, options: ListOptions | None
) -> ReadList:
    context = session.context
    today = context.calendar.day_of(context.now())
    return read_list(data, kind, options or ListOptions(), context.money, today)


def invalid(row: int, error: ValidationError) -> BadRow:
    """A row that was read, but that the command's fields do not allow."""
    cause = error.errors()[0]
    field = "".join(f"its {name}: ".replace("_", " ") for name in cause["loc"][:1])
    return BadRow(row, field + cause["msg"].removeprefix("Value error, "))


def how_read(read: ReadList, refused: Iterable[Mapping[str, Any]] = ()) -> dict[str, Any]:
    """``refused`` are the bad rows that the command found."""
    bad_rows = sorted([*read.bad_rows, *(BadRow(**each) for each in refused)])
    return {
        "format": read.format,
        "columns": read.columns,
        "ignored_columns": read.ignored_columns,
        "notes": read.notes,
        "bad_rows": [each._asdict() for each in bad_rows],
    }
