"""Dates as people and spreadsheets write them. A whole column has one order of day and month."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache

from dateutil import parser

from ...domain.refusal import BadInput
from .list_kinds import BadCell, ColumnCells, DateOrder
from .sheet import quoted
from .text import folded

_TIME = r"(?:[ t,]+\d{1,2}[:.]\d\d.{0,25})?"
_NUMERIC = re.compile(rf"(\d{{1,4}}) ?[-/. 年] ?(\d{{1,2}}) ?[-/. 月] ?(\d{{1,4}})[.日]?{_TIME}")
_COMPACT = re.compile(r"((?:19|20)\d\d)(0\d|1[0-2])(\d\d)")
#: Excel's count of days, from 1927 on. A shorter number could as well be a year.
_SERIAL = re.compile(r"([1-7]\d{4})(?:\.\d+)?")
_EXCEL_DAY_ZERO = date(1899, 12, 30)
#: dateutil fills what a text lacks from a default. Two defaults show whether it lacked anything.
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_EARLIEST_YEAR = 1900


class _Century(parser.parserinfo):
    """Puts a two-digit year in the hundred years that end with ``latest``."""

    def __init__(self, latest: int) -> None:
        super().__init__()
        self._latest = latest

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        if year >= 100 or century_specified:
            return year
        return self._latest - (self._latest - year) % 100


def past_dates(column: ColumnCells) -> Callable[[str], date]:
    """For such as birth dates: a two-digit year is never after this one."""
    return _reader(column, _Century(column.today.year))


def dates(column: ColumnCells) -> Callable[[str], date]:
    """A two-digit year is within fifty years of this one."""
    return _reader(column, _Century(column.today.year + 50))


def _reader(column: ColumnCells, century: _Century) -> Callable[[str], date]:
    order = column.options.date_order or _order_of(column, century)

    @cache
    def read(text: str) -> date:
        found = _date(folded(text), order, century)
        if found is None or found.year < _EARLIEST_YEAR:
            raise BadCell("is not a whole date; write it like 1980-03-25")
        return found

    return read


def _date(text: str, order: DateOrder, century: _Century) -> date | None:
    with suppress(ValueError, OverflowError):
        if numbers := _NUMERIC.fullmatch(text) or _COMPACT.fullmatch(text):
            # dateutil would swap day and month for one cell where they do not fit.
            parts = dict(
                zip("ymd" if len(numbers[1]) > 2 else order, numbers.groups(), strict=True)
            )
            year = century.convertyear(int(parts["y"]), len(parts["y"]) != 2)
            return date(year, int(parts["m"]), int(parts["d"]))
        if serial := _SERIAL.fullmatch(text):
            return _EXCEL_DAY_ZERO + timedelta(days=int(serial[1]))
        if any(century.month(word) for word in re.findall("[a-z]+", text)):
            first, second = (
                parser.parser(century).parse(text, default, True, yearfirst=order == "ymd").date()
                for default in _DEFAULTS
            )
            return first if first == second else None
    return None


def _order_of(column: ColumnCells, century: _Century) -> DateOrder:
    #: The first cell that can be read in only that order, and the first that reads both ways.
    shows: dict[DateOrder, str] = {}
    unclear = None
    for row, cell in column.cells.items():
        numbers = _NUMERIC.fullmatch(text := folded(cell))
        if not numbers or len(numbers[1]) > 2:
            continue
        place = f"{quoted(cell)} in row {row}"
        day_first, month_first = _date(text, "dmy", century), _date(text, "mdy", century)
        if day_first and month_first:
            unclear = unclear or (place if day_first != month_first else None)
        elif day_first or month_first:
            shows.setdefault("dmy" if day_first else "mdy", place)
        elif len(numbers[3]) <= 2 and int(numbers[1]) > 31 and _date(text, "ymd", century):
            shows.setdefault("ymd", place)
    if len(shows) > 1:
        cause = f"{' and '.join(shows.values())} are in different orders"
    elif unclear and not shows:
        cause = f"{unclear} could have the day or the month first"
    else:
        return next(iter(shows), "dmy")
    raise BadInput(
        "ambiguous_dates",
        f"under {quoted(column.header)}, {cause}; give --date-order dmy, mdy or ymd",
    )
