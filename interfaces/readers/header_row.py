"""Finding the sheet and the row that hold the headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ...domain.refusal import BadInput
from .cards import Cards, Notation
from .headers import header_key, meanings
from .options import ROLES
from .sheet import MAX_COLUMNS, Sheet, quoted, within

_SEARCHED = 100
_ENOUGH = ({"player", "banker"}, {"cards"}, {"player_total", "banker_total"})


class HeaderRow(NamedTuple):
    sheet: Sheet
    #: The data starts below this row. 0 where the headers are keys, or there are none.
    number: int
    headers: list[str]


def find_headers(sheets: Sequence[Sheet], given: Sequence[tuple[str, str]]) -> HeaderRow:
    for role, _ in given:
        if role not in ROLES:
            raise BadInput("unknown_role", f"{quoted(role)} is not one of {', '.join(ROLES)}")
    best = [
        max(ranked, key=lambda each: each[0])
        for sheet in sheets
        if (ranked := list(_ranked(sheet, given)))
    ]
    if not best:
        raise BadInput("empty_file", "the file has no rows")
    logs = [found.sheet.name for rank, found in best if rank[0] and found.sheet.name]
    if len(logs) > 1:
        raise BadInput(
            "ambiguous_sheet",
            f"the sheets {', '.join(map(quoted, logs[:20]))} each hold a log; "
            "choose one with --sheet",
        )
    found = max(best, key=lambda each: each[0])[1]
    within(len(found.headers), MAX_COLUMNS, "columns")
    return found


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


def _ranked(
    sheet: Sheet, given: Sequence[tuple[str, str]]
) -> Iterator[tuple[tuple[int, ...], HeaderRow]]:
    """Each row that may be the headers. The best is complete, and names the most columns."""
    if sheet.headers is not None:
        yield (1,), HeaderRow(sheet, 0, sheet.headers)
        return
    filled = ((n, row) for n, row in sheet.rows() if row and any(map(str.strip, row)))
    rows = [(n, row[: MAX_COLUMNS + 1]) for n, row in islice(filled, _SEARCHED)]
    cards, known, complete = Cards(Notation()), _Known(given), False
    for at, (number, row) in enumerate(rows):
        below = sum(len(other) == len(row) for _, other in rows[at + 1 : at + 11])
        shape = (below * (len(row) > 1 or len(rows[-1][1]) == 1), sum(map(bool, row)), -at)
        held = [cards.read(text) or () for text in row]
        if sum(len(each) for each in held if len(each) > 1) + sum(map(str.isdigit, row)) > 3:
            if complete:
                return
            unnamed = [""] * len(row)
            yield (*known.rank(unnamed), 0, 0, -at), HeaderRow(sheet, number - 1, unnamed)
            continue
        options = [row]
        if at and rows[at - 1][0] == number - 1:
            options += _under(rows[at - 1][1], row)
        for headers in options:
            rank = known.rank(headers)
            complete = complete or bool(rank[0])
            yield (*rank, *shape), HeaderRow(sheet, number, headers)


def _under(groups: list[str], row: list[str]) -> list[list[str]]:
    """Headers in two rows: a group's name stands over the first of its columns."""
    headers, group = [], ""
    for above, below in zip_longest(groups, row, fillvalue=""):
        group = above.strip() or group
        joined = f"{group} {below}".strip()
        headers.append(above if not below.strip() else joined if meanings(joined) else below)
    return [headers] if sum(map(bool, groups)) > 1 else []


class _Known:
    def __init__(self, given: Sequence[tuple[str, str]]) -> None:
        self._given = [(role, name) for role, name in given if name]

    def rank(self, headers: list[str]) -> tuple[int, int, int]:
        named = [role for role, name in self._given if named_columns(headers, name)]
        found = {tuple(each) for header in set(headers) if (each := meanings(header))}
        roles = {meaning.role for each in found for meaning in each}.union(named)
        return any(enough <= roles for enough in _ENOUGH), len(named), len(found)
