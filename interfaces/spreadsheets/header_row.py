"""Finding the sheet and the row that hold the headers, and a column by its name."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from ...domain.refusal import BadInput
from .sheet import MAX_COLUMNS, Sheet, check_limit, quoted
from .text import folded

_ROWS_SEARCHED = 100


class HeaderRow(NamedTuple):
    sheet: Sheet
    #: The data starts below this row. 0 where the headers are keys, or there are none.
    number: int
    headers: list[str]


class Candidate(NamedTuple):
    """A row that may be the headers."""

    row: HeaderRow
    #: Whether it names every column that the caller needs.
    complete: bool
    #: Among rows that are equally complete, the highest wins.
    score: tuple[int, ...] = ()


def best_header_row(
    sheets: Sequence[Sheet], candidates: Callable[[Sheet], Iterable[Candidate]]
) -> HeaderRow:
    """The best candidate of all the sheets. Two complete sheets of a workbook are refused."""
    best = [max(found, key=_rank) for sheet in sheets if (found := list(candidates(sheet)))]
    if not best:
        raise BadInput("empty_file", "the file has no rows")
    names = [each.row.sheet.name for each in best if each.complete and each.row.sheet.name]
    if len(names) > 1:
        raise BadInput(
            "ambiguous_sheet",
            f"the sheets {', '.join(map(quoted, names[:20]))} each have the columns needed; "
            "choose one with --sheet",
        )
    row = max(best, key=_rank).row
    check_limit(len(row.headers), MAX_COLUMNS, "columns")
    return row


def _rank(candidate: Candidate) -> tuple[int, ...]:
    return candidate.complete, *candidate.score


def top_rows(sheet: Sheet) -> list[tuple[int, list[str]]]:
    """The first rows that are not empty, with their numbers. The headers are among them."""
    filled = ((number, row) for number, row in sheet.rows() if row and any(map(str.strip, row)))
    return [(number, row[: MAX_COLUMNS + 1]) for number, row in islice(filled, _ROWS_SEARCHED)]


def header_key(header: str) -> str:
    """The header without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", folded(header)) or header.strip()


def named_columns(headers: Sequence[str], name: str) -> list[int]:
    """The columns that ``--column`` means: one header, a place, or several with commas."""
    exact = [at for at, header in enumerate(headers) if header.strip() == name.strip()]
    if not exact and (place := re.fullmatch(r"#([1-9][0-9]{0,3})", name.strip())):
        return [int(place[1]) - 1] if int(place[1]) <= len(headers) else []
    key = header_key(name)
    found = exact or [at for at, header in enumerate(headers) if key and header_key(header) == key]
    if found or "," not in name:
        return found
    parts = [named_columns(headers, part) for part in name.split(",")]
    return [part[0] for part in parts] if all(parts) else []
