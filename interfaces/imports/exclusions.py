"""A regulator's list of excluded people, sent as ``exclusion.import``."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from dateutil.relativedelta import relativedelta

from ...application import BadInput, Session
from ...application.commands.exclusions import MAX_LISTED, ImportExclusions
from ...application.exclusion.register import ListedPerson
from ..spreadsheets.cell_types import A_NAME, full_name, text
from ..spreadsheets.dates import dates
from ..spreadsheets.list_kinds import BadCell, BadRow, Column, ColumnCells, ListKind, ListOptions
from ..spreadsheets.sheet import check_limit
from ..spreadsheets.text import folded
from .person_columns import FOR_LIFE, PERSON_COLUMNS, address, end_dates
from .reports import how_read, read_for

_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_TERM = re.compile(rf"(\d{{1,3}}|{'|'.join(_NUMBERS)})(?:\.0)?[ -]?(y|yrs?|years?|m|mos?|months?)?")
_CHANGES = ("added", "changed", "removed")


def _months(column: ColumnCells) -> Callable[[str], int | None]:
    """A term. A bare number is of years, and None is for life."""

    def read(cell: str) -> int | None:
        if FOR_LIFE.fullmatch(words := " ".join(folded(cell).split())):
            return None
        term = _TERM.fullmatch(words)
        if not term or not (number := _NUMBERS.get(term[1]) or int(term[1])):
            raise BadCell("is not a term; write it like 5 years, 6 months or life")
        return number if (term[2] or "y").startswith("m") else 12 * number

    return read


def _aliases(column: ColumnCells) -> Callable[[str], list[str]]:
    tidy = text(column)

    def read(cell: str) -> list[str]:
        names = re.split(r"[;|/\n]", cell)
        # A comma may also part a last name from a first.
        if len(names) == 1 and all(len(part.split()) > 1 for part in cell.split(",")):
            names = cell.split(",")
        return [tidy(name) for name in names if name.strip()]

    return read


EXCLUSIONS = ListKind(
    (
        *PERSON_COLUMNS,
        Column(
            "aliases", _aliases, "alias, aka, also known as, other names, known as", repeats=True
        ),
        Column(
            "start",
            dates,
            "start date, from, since, effective, effective date, exclusion date, exclusion start, "
            "date excluded, excluded on, excluded since, date added, date listed, listed on",
        ),
        Column(
            "term",
            _months,
            "term years, years, duration, period, length, exclusion term, exclusion period",
        ),
        Column(
            "end",
            end_dates,
            "ends, end date, until, expires, expiry, expiry date, expiration date, excluded until, "
            "exclusion end",
        ),
    ),
    needs=(A_NAME, ("birth_date", "document")),
    never_ignored=r"\A.*\b(alias(es)?|term|duration)\b|(?m:^(removed|lifted|revoked)$)",
)


def import_exclusions(
    session: Session,
    data: bytes,
    options: ListOptions | None = None,
    *,
    list_name: str | None = None,
    dry_run: bool = False,
    key: str | None = None,
) -> dict[str, Any]:
    """Load a CSV or xlsx file. Returns the counts, the ``people`` behind them, and how it was read.

    A file with bad rows is not compared at all, since each would look like a removal.
    """
    session.guard.permit("exclusions")
    read, people = read_for(session, data, EXCLUSIONS, options), []
    check_limit(len(read.rows), MAX_LISTED, "people")
    today = session.context.calendar.day_of(session.context.now())
    for number, row in read.rows.items():
        try:
            people.append(_person(row, today))
        except BadInput as error:
            read.bad_rows.append(BadRow(number, error.message.removeprefix("the request: ")))
        except BadCell as fault:
            read.bad_rows.append(BadRow(number, str(fault)))
    preview: Mapping[str, Any] = {what: [] for what in _CHANGES} | {"unchanged": 0}
    outcome: dict[str, Any] = {"status": "dry_run", "matched": []}
    if not read.bad_rows:
        named: dict[str, Any] = {"list_name": list_name} if list_name else {}
        command = ImportExclusions(people=tuple(people), **named)
        preview = session.preview_exclusions(command)
        if not dry_run:
            outcome = {"status": "imported", **session.do(command, key)}
    return {
        **{what: len(preview[what]) for what in _CHANGES},
        "unchanged": preview["unchanged"],
        **outcome,
        "people": {what: preview[what] for what in _CHANGES},
        **how_read(read),
    }


def _person(row: Mapping[str, Any], today: date) -> ListedPerson:
    start, ends, months, years = row.get("start"), row.get("end"), row.get("term"), None
    if row.get("birth_date", today) > today:
        raise BadCell("its birth date is in the future")
    if months and not ends:
        if months % 12 == 0:
            years = months // 12
        elif start and start.year < 9000:
            ends = start + relativedelta(months=months)
        else:
            raise BadCell("a term in months needs a start date")
    return ListedPerson(
        full_name=full_name(row),
        aliases=tuple(name for cell in row.get("aliases", ()) for name in cell),
        birth_date=row.get("birth_date"),
        document=row.get("document"),
        address=address(row),
        start=start,
        term_years=years,
        ends=ends,
    )
