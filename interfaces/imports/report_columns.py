"""A customer list's columns for the parts of an identity that cash reports ask for."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...application.identity_fields import ReportFields
from ..spreadsheets.cell_types import identifier, text
from ..spreadsheets.header_row import header_key
from ..spreadsheets.list_kinds import BadCell, CellType, Column, ColumnCells
from .person_columns import PERSON_COLUMNS

_ADDRESS_HEADERS = {
    "city": "city, town",
    "state": "state, province",
    "postcode": "zip, zip code, postcode, postal code",
    "country": "country",
    "street": "address, address line, street, street address, home address, adresse",
}
_TAX_NUMBER_KINDS = {
    "social_security": "ssn, social security, social security number",
    "individual_taxpayer": "itin, individual taxpayer",
    "employer": "ein, employer",
    "foreign": "foreign",
}
_DOCUMENT_KINDS = {
    "driving_licence": "driving licence, driving license, driver's license, driver license, dl",
    "state_id": "state id",
    "passport": "passport",
    "alien_registration": "alien registration, green card",
}


class AddressCell(NamedTuple):
    #: Which part of an address its header names, if any.
    part: str | None
    text: str


def _meaning(word: str, spellings: Mapping[str, str]) -> str | None:
    key = header_key(word)
    found = (name for name, all_ in spellings.items() if key in map(header_key, all_.split(",")))
    return next(found, None)


def _address_cell(column: ColumnCells) -> Callable[[str], AddressCell]:
    part, read = _meaning(column.header.rstrip("0123456789 "), _ADDRESS_HEADERS), text(column)
    return lambda cell: AddressCell(part, read(cell))


def _one_of(spellings: Mapping[str, str]) -> CellType:
    def read(cell: str) -> str:
        if found := _meaning(cell, spellings):
            return found
        raise BadCell(f"is not one of {', '.join(spellings).replace('_', ' ')}")

    return lambda column: read


CUSTOMER_COLUMNS = (
    *(one._replace(type=_address_cell) if one.role == "address" else one for one in PERSON_COLUMNS),
    Column("tax_number", identifier, "tax no, tax id, tin, taxpayer id"),
    Column("ssn", identifier, "social security number, social security no"),
    Column("tax_number_kind", _one_of(_TAX_NUMBER_KINDS), "tin type, tax id type"),
    Column("document_kind", _one_of(_DOCUMENT_KINDS)),
    Column("document_country", text, "id country, issuing country"),
    Column("document_state", text, "id state, issuing state"),
    Column("occupation", text, "profession"),
)


def address_and_parts(row: Mapping[str, Any]) -> dict[str, Any]:
    """``address``, and those of ``ReportFields`` that the row has."""
    fields = {name: row[name] for name in ReportFields.model_fields if name in row}
    if "ssn" in row:
        if row.get("tax_number", row["ssn"]) != row["ssn"]:
            raise BadCell("it has both a social security number and another tax number")
        fields = {"tax_number": row["ssn"], "tax_number_kind": "social_security"} | fields
    cells: list[AddressCell] = row.get("address", [])
    # Without a city beside it, a column called Address holds more than the street.
    if any(cell.part == "city" for cell in cells):
        for part in _ADDRESS_HEADERS:
            fields[part] = ", ".join(cell.text for cell in cells if cell.part == part) or None
    return fields | {"address": ", ".join(cell.text for cell in cells) or None}
