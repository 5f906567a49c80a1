"""The types of a list's cells, besides dates: text, names, amounts, and yes or no."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from ...domain.refusal import BadInput
from .amounts import PLACES, Amounts
from .list_kinds import BadCell, CellType, Column, ColumnCells
from .sheet import quoted
from .text import folded

_DASHES = frozenset({"", "-", "--", "–", "—"})
_NOTHING = _DASHES | {"n/a", "na", "n.a.", "null", "none", "nil", "nan", "\\n", "unknown"}
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff\xad]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)")
_YES = {"yes", "y", "true", "t", "1", "x", "✓", "✔", "oui", "ja", "si", "wahr", "vrai", "on", "是"}
_NO = {"no", "n", "false", "f", "0", "non", "nein", "falsch", "faux", "off", "否"}
#: The last letters of the codes of the currencies that each sign may stand for.
_SIGNS = {"€": ("EUR",), "£": ("P",), "¥": ("JPY", "CNY"), "$": ("D", "MXN", "P", "ARS", "BRL")}


def is_empty(cell: str, cell_type: CellType) -> bool:
    """Na and Null are also names. A sum or an answer that is not known is not a zero or a no."""
    if len(cell := cell.strip()) > 7:
        return False
    if cell_type in (amount, yes_or_no):
        return folded(cell) in _DASHES | {"null", "nil", "none"}
    return folded(cell) in (_DASHES | {"n/a"} if cell_type is name else _NOTHING)


def _text(cell: str) -> str:
    if "\ufffd" in cell:
        raise BadCell("has a damaged letter; if many do, give --encoding")
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).translate(_STRAIGHT)
    cell = " ".join(_COLOUR_CODE.sub("", cell).split())
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise BadCell("is a spreadsheet's error")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def text(column: ColumnCells) -> Callable[[str], str]:
    return _text


def name(column: ColumnCells) -> Callable[[str], str]:
    def read(cell: str) -> str:
        if not any(map(str.isalpha, cell)):
            raise BadCell("is not a name")
        return _text(cell)

    return read


def identifier(column: ColumnCells) -> Callable[[str], str]:
    """Such as a patron number, which a spreadsheet may have taken for a quantity."""

    def read(cell: str) -> str:
        if re.fullmatch(r"\d(?:[.,]\d+)?[eE]\+\d+", cell := _text(cell)):
            raise BadCell("has lost digits; format the column as text and export it again")
        if re.fullmatch(r"[1-9]\d{0,2}([,. '])\d{3}(?:\1\d{3})*", cell):
            return re.sub(r"\D", "", cell)
        return re.sub(r"^(\d+)\.0$", r"\1", cell.removeprefix("'"))

    return read


def yes_or_no(column: ColumnCells) -> Callable[[str], bool]:
    def read(cell: str) -> bool:
        word = folded(cell).removesuffix(".0")
        if word not in _YES and word not in _NO:
            raise BadCell("is neither yes nor no")
        return word in _YES

    return read


def currency(column: ColumnCells) -> Callable[[str], str]:
    def read(cell: str) -> str:
        if not re.fullmatch("[A-Za-z]{3}|[€£¥$]", cell.strip()) or _is_foreign(cell, column):
            raise BadCell(f"is not the venue's currency, {column.money.code}")
        return column.money.code

    return read


def _is_foreign(cell: str, column: ColumnCells) -> bool:
    marks = re.findall(r"[€£¥$]|(?<![A-Z])[A-Z]{3}(?![A-Z])", cell.upper())
    return not all(column.money.code.endswith(_SIGNS.get(mark, mark)) for mark in marks)


def amount(column: ColumnCells) -> Callable[[str], int]:
    """In the currency's minor units. Brackets are a minus."""
    amounts, money = Amounts(column.options.decimal_mark, column.amounts), column.money
    unit = re.search(
        r"[€£¥$]|(?<=[(\[])[A-Za-z]{3}(?=[)\]])|(?<=[a-z][ _])[A-Z]{3}$", column.header
    )
    if unit and _is_foreign(unit[0], column):
        raise BadInput(
            "wrong_currency",
            f"{quoted(column.header)} is not in the venue's currency, {money.code}",
        )

    def read(cell: str) -> int:
        if any(map(str.isdigit, _text(cell))) and _is_foreign(cell, column):
            raise BadCell(f"is not in the venue's currency, {money.code}")
        # A spreadsheet's accounting format shows zero as a sign and a dash.
        value = 0 if re.fullmatch(r"[€£¥$\s]*-[€£¥$\s]*", cell) else amounts.read(cell)
        if amounts.assumed:
            raise BadInput(
                "ambiguous_amounts",
                f"under {quoted(column.header)}, the mark in {quoted(cell)} could set off "
                "thousands or decimals; give --decimal-mark",
            )
        if value is None:
            raise BadCell("is not an amount")
        try:
            return money.parse(f"{Decimal(abs(value)).scaleb(-PLACES):f}", least=0) * (
                -1 if value < 0 else 1
            )
        except BadInput:
            raise BadCell(f"is too large, or finer than {money.plain(1)}") from None

    return read


#: A person's name, in one column or in parts. ``full_name`` puts it together.
NAME_COLUMNS = (
    Column(
        "name",
        name,
        "full name, names, customer, customer name, patron, patron name, player, player name, "
        "client, client name, member, member name, person, account name, account holder, "
        "legal name, excluded person, nom, nombre, 姓名",
    ),
    Column(
        "first_name",
        name,
        "first, first names, given name, given names, forename, forenames, fname, prénom, vorname",
    ),
    Column("middle_name", name, "middle, middle names, middle initial, mi"),
    Column("last_name", name, "last, surname, family name, lname, nachname, apellido, apellidos"),
)
#: The group of roles for ``ListKind.needs``.
A_NAME = ("name", "last_name")


def full_name(row: Mapping[str, Any]) -> str:
    """Beside only a first or only a last name, a column called Name may hold the other part."""
    whole = row.get("name", "")
    first, middle, last = (row.get(f"{part}_name", "") for part in ("first", "middle", "last"))
    words = set(re.findall(r"\w+", folded(whole))) if first or last else set()
    if whole and words.issuperset(re.findall(r"\w+", folded(f"{first} {last}"))):
        return str(whole)
    return " ".join(filter(None, (first or (whole if last else ""), middle, last or whole)))
