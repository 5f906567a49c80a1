"""The columns that say who somebody is, in any list of people."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from ..spreadsheets.cell_types import NAME_COLUMNS, identifier, text
from ..spreadsheets.dates import dates, past_dates
from ..spreadsheets.list_kinds import Column, ColumnCells
from ..spreadsheets.text import folded

FOR_LIFE = re.compile(r"(for )?life( ?time)?( ban)?|permanent(ly)?|indefinite(ly)?|never|forever")

PERSON_COLUMNS = (
    *NAME_COLUMNS,
    Column(
        "birth_date",
        past_dates,
        "date of birth, dob, born, birthday, birth, date de naissance, geburtsdatum, "
        "fecha de nacimiento, 出生日期",
    ),
    Column(
        "document",
        identifier,
        "id document, identity document, document number, document no, id number, id no, "
        "passport, passport number, passport no, national id, id card",
    ),
    Column(
        "address",
        text,
        "address line, street, street address, home address, city, town, state, county, province, "
        "zip, zip code, postcode, postal code, country, adresse",
        repeats=True,
    ),
)


def end_dates(column: ColumnCells) -> Callable[[str], date | None]:
    """When an exclusion ends. None is for life."""
    read = dates(column)
    return lambda cell: None if FOR_LIFE.fullmatch(folded(cell)) else read(cell)


def address(row: Mapping[str, Any]) -> str | None:
    return ", ".join(row.get("address", ())) or None
