"""Winners, spots, totals and markers, in the words that people use for them."""

import re
from collections.abc import Mapping
from typing import cast, get_args

from ...domain.games.punto_banco.rules import PuntoSpot
from ...domain.refusal import BadInput
from ..spreadsheets.sheet import quoted
from ..spreadsheets.text import folded
from .options import WORD_MEANINGS

PLAYER = "player players punto ponte joueur jugador punter ply plr 闲家 閒家 閑家 闲 閒 閑"
BANKER = "banker bankers banco banque banquier banca banquero bank bnk bkr 庄家 莊家 庄 莊"

_TIE = "tie tied ties draw egalite egal nul empate standoff push 和局 和 平局 平"
_VOID = (
    "void voided cancelled canceled cancel misdeal aborted annule annulee anulado anulada "
    "cancelado cancelada 取消 作废 作廢 无效 無效"
)
_OTHER_WORDS = {
    "pair": "pair pairs paire par pareja 对子 對子 对 對",
    "not": "no not lose loses lost loss perd perdu pierde 输 輸",
    "bonus": "bonus 龙宝 龍寶",
    "dragon": "dragon",
    "panda": "panda",
    "lucky": "lucky super 幸运 幸運",
    "": "bet bets wager on main hand the win wins mise sur apuesta a la al le de du del 家",
}
_MEANINGS = {
    word: meaning
    for meaning, words in (
        {"player": PLAYER, "banker": BANKER, "tie": _TIE, "void": _VOID} | _OTHER_WORDS
    ).items()
    for word in words.split()
} | {"six": "6", "seven": "7", "eight": "8", "六": "6"}
_LETTERS = {"p": "player", "j": "player", "b": "banker", "t": "tie", "e": "tie", "=": "tie"}
_WORD = re.compile(
    "|".join(sorted((w for w in _MEANINGS if not w.isascii()), key=len, reverse=True))
    + r"|(?:player|banker|dragon)(?=win|won|pair|bonus|bet)|[a-z]+|\d+|=|[^\W\d_]"
)
_SPOTS: dict[frozenset[str], PuntoSpot] = {
    frozenset(spot.split("_")): spot for spot in get_args(PuntoSpot)
} | {
    frozenset(["pp"]): "player_pair",
    frozenset(["bp"]): "banker_pair",
    frozenset(["bonus", "player"]): "dragon_bonus_player",
    frozenset(["bonus", "banker"]): "dragon_bonus_banker",
}
_BLANKS = frozenset(
    ("", "-", "--", "---", "–", "—", "_", ".", "/", "[]", "\\n", "无", "無")
) | frozenset(("n/a", "na", "nan", "none", "null", "nil", "<na>"))
_TOTAL = re.compile(r"(?:n|nat|natural|naturel)?\W{0,2}?(?<!-)(\d)(?:[.,]0+)?\s*+\(?(\w*)\)?")
_TOTAL_UNITS = ("", "n", "natural", "naturel", "pt", "pts", "point", "points", "puntos", "点", "點")
_SHOE = re.compile(r"shoe|shuffl|sabot|melange|zapato|baraj|靴|洗牌")
_MARKER = re.compile(rf"{_SHOE.pattern}|burn|brul|quema|\bcut|total|summary|[合总總小][计計]")


def is_blank(text: str) -> bool:
    return not text or folded(text) in _BLANKS


def total(text: str) -> int | None:
    text = plain_number(folded(text))
    match = _TOTAL.fullmatch(text)
    return int(match[1]) if match and match[2] in _TOTAL_UNITS else None


def plain_number(text: str) -> str:
    """``12.0`` and ``1.2e+01`` are ``12``."""
    if re.fullmatch(r"-?\d{1,3}(?:\.0+|(?:\.\d+)?e[+-]?\d{1,2})", text):
        number = float(text)
        return str(int(number)) if number.is_integer() else text
    return text


def is_marker(text: str) -> bool:
    return bool(_MARKER.search(folded(text)))


def marks_a_shoe(text: str) -> bool:
    text = folded(text)
    return bool(_SHOE.search(text)) and not re.search(r"\bcut|last|burn", text)


class Vocabulary:
    """The usual words for winners and spots, and the log's own."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self._own = {folded(word): folded(meaning) for word, meaning in own.items()}
        for meaning in self._own.values():
            if meaning not in WORD_MEANINGS:
                raise BadInput(
                    "unknown_meaning", f"{quoted(meaning)} is not one of {', '.join(WORD_MEANINGS)}"
                )

    def own(self, text: str) -> str | None:
        """What the person said that this word means."""
        return self._own.get(plain_number(folded(text)))

    def winner(self, text: str) -> str | None:
        """``player``, ``banker``, ``tie`` or ``void``."""
        words = self._words(text)
        if "void" in words:
            return "void"
        # In "Banker, Player pair" only Banker has won.
        named = {w for w, after in zip(words, [*words[1:], ""], strict=False) if after != "pair"}
        sides = named & {"player", "banker", "tie"}
        return sides.pop() if len(sides) == 1 and "not" not in words else None

    def spot(self, text: str) -> PuntoSpot | None:
        words = self._words(text)
        if len(words) == 1 and words[0] in get_args(PuntoSpot):
            return cast(PuntoSpot, words[0])
        return _SPOTS.get(frozenset(words))

    def _words(self, text: str) -> list[str]:
        text = plain_number(folded(text))
        if text in self._own:
            return [self._own[text]]
        words = [word for token in _WORD.findall(text) if (word := _MEANINGS.get(token, token))]
        if all(w in _LETTERS or w.isdigit() or w in ("pair", "bonus", "natural") for w in words):
            return [_LETTERS.get(word, word) for word in words]
        return words
