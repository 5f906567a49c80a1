"""The currency of a row's wager, so that sums in different currencies are kept apart."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..spreadsheets.header_row import header_key

_HEADER = re.compile(
    r".*(currency|ccy|devise|monnaie|moneda|divisa|币种|幣種|币别|幣別|货币|貨幣)(code|id|name)?|curr?"
)
_NUMBER = re.compile(r"(?<=\d)[eE][+-]?\d+|[\d\s.,'’()+\-−–—‐]")


class Currencies:
    """It is named in a column of its own, or else beside an amount, as in ``€100``."""

    def __init__(self, headers: Sequence[str], amounts: Sequence[int]) -> None:
        self._named = [at for at, text in enumerate(headers) if _HEADER.fullmatch(header_key(text))]
        self._amounts = amounts

    def of(self, row: Sequence[str]) -> str:
        if names := [name for at in self._named if (name := row[at].strip()[:20].upper())]:
            return "/".join(dict.fromkeys(names))
        for at in self._amounts:
            if symbol := _symbol(row[at]):
                return symbol
        return ""


@lru_cache(maxsize=10_000)
def _symbol(amount: str) -> str:
    return _NUMBER.sub("", amount).upper() if any(map(str.isdigit, amount)) else ""
