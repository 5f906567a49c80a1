"""Rows in the text format of PostgreSQL's COPY, exactly as PostgreSQL itself writes them.

The follower loads this text, and ``verify`` compares it with what the database copies out. Events
hold no free text, so no value needs escaping.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any, get_type_hints

from pydantic_core import to_json

from .projection import Row

#: The type of a json column: any value that pydantic can write. None is a null.
Json = object

_NULL = "\\N"
_BOOLEANS = {None: _NULL, True: "t", False: "f"}

_ColumnEncoder = Callable[[Sequence[Any]], Iterable[str]]


# Several tables have a row with the same time, so the cache is as large as a batch of events.
@lru_cache(4096)
def _timestamp(time: datetime) -> str:
    """A UTC time, with no trailing zeros in its fraction of a second."""
    text = time.isoformat(" ", "microseconds")[:26].rstrip("0").removesuffix(".")
    return f"{text}+00"


_date = lru_cache(64)(date.isoformat)

#: By a field's annotation. Each takes a whole column, which is much faster than a call per value.
_ENCODERS: dict[object, _ColumnEncoder] = {
    str: lambda column: column,
    str | None: lambda column: [text or _NULL for text in column],
    int: lambda column: map(repr, column),
    int | None: lambda column: [_NULL if number is None else repr(number) for number in column],
    bool: lambda column: map(_BOOLEANS.__getitem__, column),
    bool | None: lambda column: map(_BOOLEANS.__getitem__, column),
    date: lambda column: map(_date, column),
    date | None: lambda column: [_date(day) if day else _NULL for day in column],
    datetime: lambda column: map(_timestamp, column),
    datetime | None: lambda column: [_timestamp(time) if time else _NULL for time in column],
    Json: lambda column: [_NULL if one is None else to_json(one).decode() for one in column],
}


@cache
def _encoders_of(row_type: type) -> list[_ColumnEncoder]:
    return [_ENCODERS[annotation] for annotation in get_type_hints(row_type).values()]


def copy_text(rows: Sequence[Row]) -> str:
    """A line for each of the rows, which are of one type. An empty optional text is a null."""
    if not rows:
        return ""
    pairs = zip(_encoders_of(type(rows[0])), zip(*rows, strict=True), strict=True)
    columns = [encode(column) for encode, column in pairs]
    return "\n".join(map("\t".join, zip(*columns, strict=True))) + "\n"
