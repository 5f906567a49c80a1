"""How a kind of list is declared, how it may be told to be read, and what reading it gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, Literal, NamedTuple

from ...domain.money import Currency

DateOrder = Literal["dmy", "mdy", "ymd"]


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """What the file itself may leave open."""

    #: Pairs of a role and a header. ``#3`` is the third column.
    columns: Sequence[tuple[str, str]] = ()
    #: The headers of columns to leave out.
    ignore: Sequence[str] = ()
    date_order: DateOrder | None = None
    decimal_mark: str | None = None
    encoding: str | None = None
    sheet: str | None = None


class BadCell(Exception):
    """Its text goes after the cell's own: "is not a date"."""


@dataclass(frozen=True)
class ColumnCells:
    """A whole column, from which a type of cell decides how each of its cells is read."""

    header: str
    #: The cells that are not empty, by row.
    cells: Mapping[int, str]
    options: ListOptions
    money: Currency
    today: date = field(default_factory=lambda: datetime.now(UTC).date())
    #: The cells of all the list's columns of amounts, which share one decimal mark.
    amounts: Sequence[str] = ()


#: Given a column, returns the function that reads one of its cells or raises BadCell.
CellType = Callable[[ColumnCells], Callable[[str], Any]]


class Column(NamedTuple):
    role: str
    type: CellType
    #: Its other headers besides the role, with commas between. Case and punctuation do not count.
    synonyms: str = ""
    #: Whether several columns may have this role, like "Alias 1" and "Alias 2". It gives a list.
    repeats: bool = False


class ListKind(NamedTuple):
    columns: tuple[Column, ...]
    #: The file, and each row, must have one role from each of these groups.
    needs: tuple[tuple[str, ...], ...]
    #: A regular expression. An unknown column whose header or cells match it stops the reading.
    never_ignored: str | None = None


class BadRow(NamedTuple):
    #: As a spreadsheet shows it.
    row: int
    problem: str


@dataclass
class ReadList:
    format: str
    #: The headers that were taken for each role.
    columns: dict[str, list[str]]
    ignored_columns: list[str]
    #: The good rows by number. Each has a value for every role whose cell is not empty.
    rows: dict[int, dict[str, Any]] = field(default_factory=dict)
    bad_rows: list[BadRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
