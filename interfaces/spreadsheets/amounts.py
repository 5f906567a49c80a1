"""Amounts as they are printed, to integers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from ...domain.refusal import BadInput
from .sheet import Number
from .text import folded

#: An amount is read as an integer of this many decimal places, which no currency exceeds.
PLACES = 4

_CURRENCY = re.compile(
    r"[a-z]{0,3}[$¢£¤¥֏฿\u20a0-\u20c0]|(?<![a-z])(?:[a-z]{3}|usdt|euros?|dollars?|kr|fr|rm|rs|zł)"
    r"(?![a-z])\.?(?:(?= )|$)|^[a-z]{3}(?=[\d+-])|港币|港幣|[元円圓]"
)
_SIGNED = re.compile(r"([+-]?)([\d.,' ]+?)(-?)")
_STORED = re.compile(r"[+-]?\d{1,20}(?:\.\d*)?(?:e[+-]?\d{1,2})?")
_GROUPED = re.compile(r"\d*|\d{1,3}([.,' ])(?:\d{2,3}\1)*\d{3}")
_PLAIN = re.compile(r"(-?)\$?([0-9]{1,3}(?:,[0-9]{3}){1,3}(?=\.)|[0-9]{1,12})(?:\.([0-9]{1,2}))?")
_WITH_AFFIXES = re.compile(r"([^\d.,]{0,9})([0-9](?:[0-9.,' \xa0\u202f]{0,30}[0-9])?)(\D{0,9})")
_UNGROUPED = str.maketrans("", "", ".,' ")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class Amounts:
    """Only a value like ``1.250`` depends on the decimal mark, which other amounts may show."""

    def __init__(self, mark: str | None, sample: Iterable[str] = ()) -> None:
        if mark not in (None, ".", ","):
            raise BadInput("bad_decimal_mark", "the decimal mark is '.' or ','")
        digits = [p[1] for text in sample if not isinstance(text, Number) and (p := _parts(text))]
        shown = {_mark(each) for each in digits if not _AMBIGUOUS.fullmatch(each)} - {None}
        self._mark = mark or (shown.pop() if len(shown) == 1 else None)
        #: The first value that was read as thousands because nothing showed the decimal mark.
        self.assumed: str | None = None
        self._affixes = cache(_parts)

    def read(self, text: str) -> int | None:
        if plain := _PLAIN.fullmatch(text):
            return int(plain[1] + plain[2].replace(",", "") + (plain[3] or "").ljust(PLACES, "0"))
        if isinstance(text, Number) or ("e" in text.lower() and _STORED.fullmatch(folded(text))):
            return _scaled(text.strip()) if _STORED.fullmatch(text.strip().lower()) else None
        # A file has many amounts but few signs and currency symbols, so those are cached.
        affixed = _WITH_AFFIXES.fullmatch(text)
        if affixed and (parts := self._affixes(f"{affixed[1]}1{affixed[3]}")) and parts[1] == "1":
            sign, digits = parts[0], affixed[2].replace("\xa0", " ").replace("\u202f", " ")
        elif parts := _parts(text):
            sign, digits = parts
        else:
            return None
        if _AMBIGUOUS.fullmatch(digits):
            mark = self._mark
            if mark is None and self.assumed is None:
                self.assumed = text
        else:
            mark = _mark(digits)
        whole, _, fraction = digits.partition(mark or "\n")
        if not (_GROUPED.fullmatch(whole) and (fraction.isdecimal() or (whole and not fraction))):
            return None
        return _scaled(f"{sign}{whole.translate(_UNGROUPED) or 0}.{fraction}")


def _scaled(text: str) -> int | None:
    value = Decimal(text)
    return round(value.scaleb(PLACES)) if abs(value) < 10**15 else None


def _parts(text: str) -> tuple[str, str] | None:
    """The sign, and the digits with their marks."""
    text = re.sub("[−–—‐]", "-", folded(text)).replace("’", "'")
    text = re.sub("[.,]--?$", "", _CURRENCY.sub("", text).strip())
    if bracketed := re.fullmatch(r"\((.*)\)", text):
        text = "-" + _CURRENCY.sub("", bracketed[1]).strip().removeprefix("-")
    match = _SIGNED.fullmatch(text) if text.isascii() else None
    if not match or (match[1] and match[3]):
        return None
    return "-" if "-" in text else "", match[2].strip()


def _mark(digits: str) -> str | None:
    """The decimal mark that these digits show or imply."""
    marks = re.findall("[.,]", digits)
    if not marks:
        return None
    return {".": ",", ",": "."}[marks[-1]] if marks.count(marks[-1]) > 1 else str(marks[-1])
