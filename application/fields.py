"""The kinds of field that commands and filters are made of, each with its limit."""

import re
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, WithJsonSchema

from ..domain.cards import Card

_TABLE = "[A-Z][A-Z0-9_]{0,15}"
_NUMBER = "[1-9][0-9]{0,8}"


def _upper(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


def _decimal_text(value: object) -> object:
    if isinstance(value, float):
        raise ValueError('money is never a float; write a decimal string such as "12.50"')
    if isinstance(value, Decimal):
        return format(value, "f") if value.is_finite() and abs(value.adjusted()) < 40 else "?"
    return str(value) if type(value) is int and abs(value) < 10**40 else value


def _card(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = value.strip().replace("10", "T")
    return text[:1].upper() + text[1:].lower()


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", text):
        raise ValueError("it holds a control character")
    return text


Upper = BeforeValidator(_upper)

TableName = Annotated[
    str, Field(pattern=f"^{_TABLE}$", description="A table's name, such as T3."), Upper
]
ShoeId = Annotated[
    str, Field(pattern=f"^{_TABLE}-{_NUMBER}$", description="Table and shoe: T3-12."), Upper
]
CoupId = Annotated[
    str,
    Field(
        pattern=f"^{_TABLE}-{_NUMBER}-{_NUMBER}$", description="Table, shoe and number: T3-12-45."
    ),
    Upper,
]
CustomerId = Annotated[
    str, Field(pattern=f"^C{_NUMBER}$", description="A customer's id, such as C12."), Upper
]
GuestId = Annotated[
    str, Field(pattern=f"^G{_NUMBER}$", description="A guest's id, such as G7."), Upper
]
_PATRONS = (f"^C{_NUMBER}$", f"^G{_NUMBER}$")
PatronId = Annotated[
    str,
    Field(
        pattern="|".join(_PATRONS),
        description="A customer's id, such as C12, or a guest's, such as G7.",
    ),
    # Listed apart, so that a client can see that the first, released pattern still holds.
    WithJsonSchema({"anyOf": [{"type": "string", "pattern": one} for one in _PATRONS]}),
    Upper,
]


def _or_guest(pattern: str) -> WithJsonSchema:
    """Null stays second in an optional id's schema, where the released document has it."""
    first = {"type": "string", "pattern": pattern, "description": "A customer's id, such as C12."}
    guest = {"type": "string", "pattern": _PATRONS[1], "description": "A guest's id, such as G7."}
    return WithJsonSchema({"anyOf": [first, {"type": "null"}, guest]})


OptionalPatronId = Annotated[PatronId | None, _or_guest(_PATRONS[0])]
_BANKERS = "^(HOUSE|C[0-9]{1,9})$"
OptionalBanker = Annotated[
    Annotated[str, Field(pattern=f"{_BANKERS}|{_PATRONS[1]}"), Upper] | None, _or_guest(_BANKERS)
]
StaffId = Annotated[
    str, Field(pattern=f"^S{_NUMBER}$", description="A member of staff's id, such as S4."), Upper
]
DisputeId = Annotated[
    str, Field(pattern=f"^D{_NUMBER}$", description="A dispute's id, such as D3."), Upper
]
MarkerId = Annotated[
    str, Field(pattern=f"^M{_NUMBER}$", description="A marker's number, such as M7."), Upper
]
CorrectionId = Annotated[
    str,
    Field(
        pattern=rf"^{_TABLE}(-{_NUMBER}){{0,2}}\.{_NUMBER}$",
        description="A correction's id, such as T3-12-45.1.",
    ),
    Upper,
]
_KEYED_TRANSFERS = (
    rf"^cage\.C{_NUMBER}\.{_NUMBER}$",
    rf"^{_TABLE}\.{_NUMBER}$",
    rf"^cage\.G{_NUMBER}\.{_NUMBER}$",
)
KeyedTransferId = Annotated[
    str,
    Field(
        pattern="|".join(_KEYED_TRANSFERS),
        description="A cage transfer, such as cage.C12.7, or one at a table, such as T3.41.",
    ),
    # Listed apart, so that a client can see that the first, released pattern still holds.
    WithJsonSchema({"anyOf": [{"type": "string", "pattern": one} for one in _KEYED_TRANSFERS]}),
]
Amount = Annotated[
    str,
    Field(pattern=r"^-?[0-9]{1,30}(\.[0-9]{1,30})?$", description="An amount, such as 125.50."),
    BeforeValidator(_decimal_text),
]
CardFace = Annotated[
    Card, Field(description="Rank and suit, such as Ah or Td."), BeforeValidator(_card)
]
#: It goes into the log for ever, so it has no spaces, which keeps names and sentences out.
Reference = Annotated[
    str,
    Field(
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._/:#-]{0,63}$",
        description="A slip, serial or bank reference: up to 64 letters, digits and ._/:#-. "
        "It can never be erased, so give no card or account number.",
    ),
]
Line = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=500),
    AfterValidator(_printable),
]
Prose = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000),
    Field(description="Up to 10,000 characters, kept outside the log."),
    AfterValidator(_printable),
]
