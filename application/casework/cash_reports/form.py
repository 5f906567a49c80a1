"""What FinCEN's form needs of a person and of the filer, and how each field is written."""

import re
from collections.abc import Mapping
from typing import NamedTuple

#: The countries for which the form wants a state and a postcode.
_WITH_STATES = ("US", "CA", "MX")
_PERSON = (
    *("last_name", "first_name", "birth_date", "street", "city", "country", "occupation"),
    *("tax_number", "tax_number_kind", "document", "document_kind", "document_country"),
)
_FILER = (
    *("legal_name", "casino_kind", "employer_number", "street", "city", "state", "postcode"),
    *("contact_office", "contact_name", "phone", "transmitter_code"),
)
#: The longest text that the schema takes in each field.
_LONGEST = {
    **dict.fromkeys(("last_name", "legal_name", "trade_name"), 150),
    **dict.fromkeys(("contact_office", "contact_name"), 150),
    **{"first_name": 35, "middle_name": 35, "street": 100, "city": 50, "occupation": 50},
    **{"tax_number": 25, "document": 25, "transmitter_code": 25, "postcode": 9, "phone": 16},
}
#: Written in capitals, without spaces or punctuation.
_CODES = (
    *("state", "country", "postcode", "tax_number", "employer_number", "phone"),
    *("document", "document_country", "document_state", "transmitter_code"),
)
_COUNTRY = ("[A-Z]{2}", "two letters")
_STATE = ("[A-Z]{2,3}", "a code of two or three letters")
_NINE_DIGITS = ("[0-9]{9}", "nine digits")


class Checked(NamedTuple):
    #: The fields that were given, as the form writes them.
    values: dict[str, str]
    lacks: list[str]
    #: Why a field that was given does not fit. It never quotes the field.
    faults: list[str]


def _written(details: Mapping[str, str | None]) -> dict[str, str]:
    values = {
        name: re.sub(r"[\s().+/-]", "", text).upper() if name in _CODES else " ".join(text.split())
        for name, text in details.items()
        if text
    }
    return {name: text for name, text in values.items() if text}


def _check(values: dict[str, str], needed: list[str], *, is_american: bool) -> Checked:
    shapes = {"country": _COUNTRY, "document_country": _COUNTRY, "employer_number": _NINE_DIGITS}
    shapes |= {"state": _STATE, "document_state": _STATE, "phone": ("[0-9]+", "digits")}
    shapes["birth_date"] = ("(19|20).*", "in 1900 or later")
    if is_american:
        shapes["postcode"] = ("[0-9]{5}([0-9]{4})?", "five or nine digits")
    if values.get("tax_number_kind", "foreign") != "foreign":
        shapes["tax_number"] = _NINE_DIGITS
    faults = []
    for name, text in values.items():
        if name in shapes and not re.fullmatch(shapes[name][0], text):
            faults.append(f"{name} is not {shapes[name][1]}")
        elif name in _LONGEST and len(text) > _LONGEST[name]:
            faults.append(f"{name} is longer than {_LONGEST[name]} characters")
        elif name in _LONGEST and not text.isprintable():
            faults.append(f"{name} holds a character that cannot be printed")
    return Checked(values, [name for name in needed if name not in values], faults)


def check_person(identity: Mapping[str, str | None]) -> Checked:
    values, needed = _written(identity), list(_PERSON)
    # Without its kind, a document is free text, which the form cannot use.
    if "document_kind" not in values and "document" in values:
        del values["document"]
        needed.remove("document")
    if values.get("country", "US") in _WITH_STATES:
        needed += ["state", "postcode"]
    is_local = values.get("document_kind") in ("driving_licence", "state_id")
    if is_local and values.get("document_country") in _WITH_STATES:
        needed.append("document_state")
    return _check(values, needed, is_american=values.get("country") == "US")


def check_filer(details: Mapping[str, str | None]) -> Checked:
    return _check(_written(details), list(_FILER), is_american=True)
