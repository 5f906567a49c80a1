"""Finding a list's headers, and which column has which role."""

import re
from collections.abc import Iterator, Sequence

from ...domain.refusal import BadInput
from .header_row import Candidate, HeaderRow, best_header_row, header_key, named_columns, top_rows
from .list_kinds import ListKind, ListOptions
from .sheet import Sheet, quoted

#: What may follow a header and leave its meaning: a currency, a date's pattern, or (Y/N).
_HINT = re.compile(
    r"\s*[(\[](?i:[a-z]{3}|[a-z]{0,2}[€£¥$]|[dmy]+[-/. ][dmy]+[-/. ][dmy]+|y(?:es)?/no?|s|es"
    r"|optional|required)[)\]]\W*$|(?<=[a-z])[ _][A-Z]{3}$"
)

#: The places of the columns that have each role.
Places = dict[str, list[int]]


def find_columns(
    sheets: Sequence[Sheet], kind: ListKind, options: ListOptions
) -> tuple[HeaderRow, Places]:
    roles = [column.role for column in kind.columns]
    for role, _ in options.columns:
        if role not in roles:
            raise BadInput("unknown_role", f"{quoted(role)} is not one of {', '.join(roles)}")
    known = {
        header_key(header): column.role
        for column in kind.columns
        for header in (column.role, *column.synonyms.split(","))
        if header
    }

    def candidates(sheet: Sheet) -> Iterator[Candidate]:
        for number, cells in top_rows(sheet):
            places = _places(cells, kind, known, options)
            score = (not sheet.last_resort and bool(places), len(places), -number, len(cells))
            yield Candidate(HeaderRow(sheet, number, cells), not _lacking(kind, places), score)

    top = best_header_row(sheets, candidates)
    places = _places(top.headers, kind, known, options)
    _require_clear(top, kind, places, options)
    return top, places


def left_out(headers: Sequence[str], options: ListOptions) -> set[int]:
    return {at for header in options.ignore for at in named_columns(headers, header)}


def _places(
    headers: Sequence[str], kind: ListKind, known: dict[str, str], options: ListOptions
) -> Places:
    chosen: Places = {}
    for role, header in options.columns:
        for at in named_columns(headers, header):
            chosen.setdefault(role, []).append(at)
    taken = left_out(headers, options).union(*chosen.values())
    repeating = {column.role for column in kind.columns if column.repeats}
    found: Places = {}
    for at, header in enumerate(headers):
        key = header_key(header)
        match = known.get(key) or known.get(header_key(_HINT.sub("", header[:200].strip())))
        if match is None and known.get(key.rstrip("0123456789")) in repeating:
            match = known[key.rstrip("0123456789")]
        if match and at not in taken:
            found.setdefault(match, []).append(at)
    return found | chosen


def _lacking(kind: ListKind, places: Places) -> list[str]:
    return [group[0] for group in kind.needs if places.keys().isdisjoint(group)]


def _require_clear(top: HeaderRow, kind: ListKind, places: Places, options: ListOptions) -> None:
    has = f"row {top.number} has {', '.join(map(quoted, top.headers[:30]))}"
    for header in (*(header for _, header in options.columns), *options.ignore):
        if not named_columns(top.headers, header):
            raise BadInput("unknown_column", f"no column is headed {quoted(header)}: {has}")
    for role in _lacking(kind, places):
        raise BadInput(
            "missing_column",
            f"no column was found for the {role.replace('_', ' ')}: {has}; "
            f"give --column {role}=HEADER",
        )
    for column in kind.columns:
        if len(several := places.get(column.role, [])) > 1 and not column.repeats:
            raise BadInput(
                "ambiguous_column",
                f"{' and '.join(quoted(top.headers[at]) for at in several[:5])} could each be the "
                f"{column.role.replace('_', ' ')}; choose with --column {column.role}=HEADER",
            )
