"""Finding the row that holds a hand log's headers."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...domain.refusal import BadInput
from ..spreadsheets.header_row import Candidate, HeaderRow, best_header_row, named_columns, top_rows
from ..spreadsheets.sheet import Sheet, quoted
from .cards import Cards, Notation
from .headers import meanings
from .options import CARD_ORDERS, COLUMN_MARKS, ROLES

#: Headers are complete when they name all the roles of one of these sets.
_ENOUGH = ({"player", "banker"}, {"cards"}, {"player_total", "banker_total"})


def find_headers(sheets: Sequence[Sheet], given: Sequence[tuple[str, str]]) -> HeaderRow:
    """``given`` has the pairs of role and header from ``--column``."""
    for role, _ in given:
        if role not in (*ROLES, *COLUMN_MARKS):
            raise BadInput("unknown_role", f"{quoted(role)} is not one of {', '.join(ROLES)}")
    return best_header_row(sheets, lambda sheet: _candidates(sheet, given))


def _candidates(sheet: Sheet, given: Sequence[tuple[str, str]]) -> Iterator[Candidate]:
    """Each row that may be the headers. The best is complete, and names the most columns."""
    if sheet.headers is not None:
        yield Candidate(HeaderRow(sheet, 0, sheet.headers), complete=True)
        return
    rows = top_rows(sheet)
    cards, complete, in_data = Cards(Notation()), False, False
    above_number, above = -1, [""]
    for at, (number, row) in enumerate(rows):
        below = [len(other) == len(row) for _, other in rows[at + 1 : at + 11]] or [True]
        # How many tenths of the next rows have as many cells as this one.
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
        elif above_number == number - 1 and not any(text.strip().isdigit() for text in row):
            options += [HeaderRow(sheet, number, each) for each in _two_row_headers(above, row)]
        above_number, above = number, row
        for option in options:
            enough, named, recognised = _recognise(option.headers, given)
            if sheet.last_resort and not (enough and aligned >= 8):
                continue
            complete = complete or enough
            shape = (aligned, sum(map(bool, option.headers)), -at)
            score = (not sheet.last_resort, named, enough * recognised, *shape)
            yield Candidate(option, enough, score)


def _two_row_headers(groups: list[str], row: list[str]) -> list[list[str]]:
    """Headers in two rows: a group's name stands over the first of its columns."""
    headers, group = [], ""
    for above, below in zip_longest(groups, row, fillvalue=""):
        group = above.strip() or group
        joined = f"{group} {below}".strip()
        headers.append(above if not below.strip() else joined if meanings(joined) else below)
    return [headers] if sum(map(bool, groups)) > 1 else []


def _recognise(headers: list[str], given: Sequence[tuple[str, str]]) -> tuple[bool, int, int]:
    """Whether the headers are complete, how many were given by name, and how many are known."""
    named = [role for role, name in given if name and named_columns(headers, name)]
    found = {tuple(each) for header in set(headers) if (each := meanings(header))}
    roles = {meaning.role for each in found for meaning in each if meaning.place < 2}
    roles.update("cards" if role in CARD_ORDERS else role for role in named)
    return any(enough <= roles for enough in _ENOUGH), len(named), len(found)
