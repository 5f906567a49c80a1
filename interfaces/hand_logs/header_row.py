"""Finding the sheet and the row that hold the headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ...domain.refusal import BadInput
from ..spreadsheets.sheet import MAX_COLUMNS, Sheet, quoted, within
from .cards import Cards, Notation
from .headers import header_key, meanings
from .options import ROLES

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
    cards, known, complete, in_data = Cards(Notation()), _Known(given), False, False
    for at, (number, row) in enumerate(rows):
        below = [len(other) == len(row) for _, other in rows[at + 1 : at + 11]] or [True]
        aligned = 10 * sum(below) // len(below) if len(row) > 1 or len(rows[-1][1]) == 1 else 0
        values = [text for text in row if not meanings(text)]
        options = [HeaderRow(sheet, number, row)]
        held = {text: len(cards.read(text) or ()) for text in values}
        has_a_hand = any(n > 1 and re.search(r"\S[ ,;/]+\S", text) for text, n in held.items())
        if has_a_hand or sum(held[text] or text.isdigit() for text in values) > 3:
            if complete:
                return
            options = [] if in_data else [HeaderRow(sheet, number - 1, [""] * len(row))]
            in_data = True
        elif at and rows[at - 1][0] == number - 1 and not any(t.strip().isdigit() for t in row):
            options += [HeaderRow(sheet, number, each) for each in _under(rows[at - 1][1], row)]
        for option in options:
            enough, named, recognised = known.rank(option.headers)
            if sheet.last_resort and not (enough and aligned >= 8):
                continue
            complete = complete or enough
            shape = (aligned, sum(map(bool, option.headers)), -at)
            yield (enough, not sheet.last_resort, named, enough * recognised, *shape), option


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

    def rank(self, headers: list[str]) -> tuple[bool, int, int]:
        named = [role for role, name in self._given if named_columns(headers, name)]
        found = {tuple(each) for header in set(headers) if (each := meanings(header))}
        roles = {meaning.role for each in found for meaning in each if meaning.place < 2}
        roles.update(named)
        return any(enough <= roles for enough in _ENOUGH), len(named), len(found)
