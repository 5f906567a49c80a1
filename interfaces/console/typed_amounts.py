"""Amounts as people type them into a form, to the decimal strings that the application takes."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from ...application import BadInput
from ...application.fields import Amount
from ...application.request import Request
from ...domain.money import Currency
from ..spreadsheets.amounts import PLACES, Amounts
from ..spreadsheets.text import folded

_PLAIN = TypeAdapter(Amount).json_schema()["pattern"]
#: A currency's sign may stand before or after the digits, never among them: 12€50 is not 1250.
_TYPED = re.compile(r"(\D{0,12}?)([.,]?\d(?:[\d.,'’\s]{0,40}\d)?)(\D{0,12})")
_NOT_A_SIGN = re.compile(r"[\s.,()+\-−–—‐]")
#: The only shape whose mark could either group thousands or start the decimals.
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
#: The digits after a last mark that is the only one of its kind.
_DECIMALS = re.compile(r"([^.]*\.|[^,]*,)(\d+)")
#: For each sign, a pattern of the ISO codes that it is written for.
_SIGNS = {
    r"€|euros?": "EUR",
    r"\$|dollars?": "..D|ARS|BRL|CLP|COP|DOP|MOP|MXN|UYU",
    "£": "GBP|EGP|GIP",
    "[¥元]": "CNY|JPY",
    "円": "JPY",
    "港[币幣]": "HKD",
    "kr": "DKK|ISK|NOK|SEK",
    "fr": "CHF|XAF|XOF|XPF",
    "rs|₹": "INR|LKR|MUR|NPR|PKR",
    "rm": "MYR",
    "zł": "PLN",
    "₩": "KRW",
    "₱": "PHP",
    "₫": "VND",
    "฿": "THB",
}


def read_amount(text: str, money: Currency) -> str:
    """``+492.62``, ``1,000``, ``1 000,50`` or ``€20``. What could mean two sums is refused."""
    text = text.strip()
    quoted, example = f"“{text[:40]}”", money.show(1250 * 10**money.digits)
    unreadable = BadInput("bad_amount", f"{quoted} is not an amount; write it like {example}")
    parts = _TYPED.fullmatch(text)
    if not parts or any(one.isnumeric() for one in parts[1] + parts[3]):
        raise unreadable
    before, digits, after = map(folded, parts.groups())
    for sign in (_NOT_A_SIGN.sub("", before), _NOT_A_SIGN.sub("", after)):
        if sign and not _is_sign_of(sign, money.code):
            raise BadInput(
                "bad_amount",
                f"in {quoted}, “{sign}” does not stand for {money.code}, the venue's currency; "
                f"write the amount like {example}",
            )
    mark = None
    if either_way := _EITHER_WAY.fullmatch(digits):
        mark = _decimal_mark(digits, either_way[1], money)
    elif re.fullmatch(_PLAIN, text):
        return text
    elif (decimals := _DECIMALS.fullmatch(digits)) and len(decimals[2]) > money.digits:
        # Such as 1,0000, which is likelier a slip for 10,000 than a way to write 1.
        raise BadInput(
            "bad_amount", f"{quoted} has more decimals than {money.code}; write it like {example}"
        )
    scaled = Amounts(mark).read(text)
    if scaled is None:
        raise unreadable
    return f"{Decimal(scaled).scaleb(-PLACES):.{money.digits}f}"


def _is_sign_of(sign: str, code: str) -> bool:
    if sign == code.lower():
        return True
    if country := re.fullmatch(r"([a-z]{1,3})\$", sign):  # US$, HK$, S$
        return code.lower().startswith(country[1]) or (sign, code) == ("r$", "BRL")
    return any(re.fullmatch(one, sign) and re.fullmatch(its, code) for one, its in _SIGNS.items())


def _decimal_mark(digits: str, written: str, money: Currency) -> str:
    """For ``1,250`` and ``1.250``. Each is taken only where it is how the pages print amounts.

    A currency with no decimals leaves one meaning to both.
    """
    has_thousandths = money.digits >= 3
    if money.digits == 0:
        return "," if written == "." else "."
    if written == ("." if has_thousandths else ","):
        return "."
    small, large = Decimal(digits.replace(",", ".")), re.sub("[.,]", "", digits)
    raise BadInput(
        "ambiguous_amount",
        f"in “{digits}”, the {'point' if written == '.' else 'comma'} could mark thousands or "
        f"decimals; write {large} or {small:.{money.digits}f}",
    )


@cache
def _amount_fields(model: type[Request]) -> frozenset[str]:
    return frozenset(
        name
        for name, schema in model.model_json_schema()["properties"].items()
        if any(shape.get("pattern") == _PLAIN for shape in schema.get("anyOf", [schema]))
    )


def with_amounts_read(
    model: type[Request], typed: Mapping[str, Any], money: Currency
) -> dict[str, Any]:
    """What was typed, with each of the model's ``Amount`` fields as a decimal string."""
    amounts = _amount_fields(model)
    return {
        name: read_amount(value, money) if name in amounts and isinstance(value, str) else value
        for name, value in typed.items()
    }
