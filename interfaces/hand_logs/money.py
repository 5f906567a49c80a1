"""Noticing money that a log holds and the audit did not read, so that it is never passed over."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ...application.hand_logs.entries import Wager
from ..spreadsheets.amounts import Amounts
from ..spreadsheets.sheet import quoted
from ..spreadsheets.text import folded
from .words import Vocabulary, is_blank

_MONEY = re.compile(
    r"\b(bet|wager|stake|pay(out|off|ment)?|paid|win(ning)?|won|loss|net|profit|amount|amt|pnl"
    r"|return|mise|gain|apuesta|pago|importe|montant)(s|d|ed)?\b|stake|wager|payout|amount"
    r"|注|派彩|输赢|輸贏|金[额額]"
)
_NOT_A_WAGER = re.compile(
    r"\b(id|no|num|number|count|time|date|type|streak|rate|ratio|percent|odds|min|max|limit|total"
    r"|score|points?|value|margin)$|^(player|banker|tie) (wins?|won)$"
    r"|^(min|max|running|cumul)|balance|bankroll|commission"
)
_LOOKS_LIKE_MONEY = re.compile(r"[^a-z]*[$£¥€][^a-z]*|[+-]?[\d,. ]+[.,][05]0|-\d\d+([.,]\d+)?")


def _words(name: str) -> str:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name.replace("%", " percent"))
    return " ".join(re.findall(r"[^\W_]+", folded(spaced)))


@lru_cache(maxsize=1_000)
def names_money(name: str) -> bool:
    words = re.sub(r"\b(bet|wager|stake|payout) (total|value|points)$", r"\1", _words(name))
    return bool(_MONEY.search(words)) and not _NOT_A_WAGER.search(words)


def holds_money(header: str, cells: Sequence[str], *, more_rows: bool) -> bool:
    """By a column's header and first cells. ``more_rows`` says that the column goes on."""
    cells = [text for text in dict.fromkeys(cells) if not is_blank(text)][:50]
    nested = (key for text in cells if "{" in text for key in re.findall(r"\w+", text[:2000]))
    if any(map(names_money, set(nested))):
        return True
    if names_money(header):
        amounts = [Amounts(None).read(text) or re.search(r"[1-9]\d", text) for text in cells]
        if more_rows and all(Amounts(None).read(text) == 0 for text in cells):
            return True
        return any(amounts) and not {*cells} <= {"0", "1"}
    shown = sum(bool(_LOOKS_LIKE_MONEY.fullmatch(text.strip()[:40])) for text in cells)
    return 3 * shown > len(cells) and not _NOT_A_WAGER.search(_words(header))


def restates(amounts: Sequence[int | None], wagers: Sequence[Wager | None]) -> bool:
    """Whether a column only repeats the wagers beside it, as a gross win or a balance does."""
    before, odd = 0, []
    for amount, wager in zip(amounts, wagers, strict=True):
        if amount:
            stake = wager.stake + sum(each for _, each in wager.beside) if wager else 0
            net = wager.net if wager else 0
            same = abs(amount) in (stake, abs(net), stake + net, stake - net, 2 * stake)
            odd.append(not same and amount != before + net)
        before = amount or 0
    # A balance's first value follows from nothing in the log.
    return bool(odd) and not any(odd[len(odd) > 2 :])


def unread_names(names: Iterable[str], words: Vocabulary) -> str:
    """The names of money in a list, if there are enough of them for a stake and its payout."""
    found = [
        name
        for name in dict.fromkeys(names)
        if len(name) < 40 and names_money(name) and words.own(name) != "unchecked"
    ]
    return ", ".join(map(quoted, found[:10])) if len(found) > 1 else ""
