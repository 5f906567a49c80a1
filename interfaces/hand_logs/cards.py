"""A cell's cards, however they are spelled."""

import re
from dataclasses import dataclass

from ...application.hand_logs.entries import Hand
from ...domain.cards import RANKS, SUITS
from ..spreadsheets.text import LONGEST_CELL, folded
from .words import is_blank, plain_number

_RANK_WORDS = (
    *("ace aces one un uno", "two deuce deux dos", "three trois tres", "four quatre cuatro"),
    *("five cinq cinco", "six seis", "seven sept siete", "eight huit ocho", "nine neuf nueve"),
    *("ten dix diez", "jack knave valet jota sota", "queen dame reine reina dama", "king roi rey"),
)
_SUIT_WORDS = (
    "♣ ♧ club clubs trefle trefles trebol treboles 梅花 草花",
    "♦ ♢ ◆ ◇ diamond diamonds carreau carreaux diamante diamantes 方块 方塊 方片 阶砖 階磚",
    "♥ ♡ ❤ heart hearts coeur coeurs corazon corazones 红桃 紅桃 红心 紅心",
    "♠ ♤ spade spades pique piques pica picas 黑桃 葵扇",
)
#: A rank is a capital or a digit here, and a suit a small letter, as in a card.
_WORDS = {
    word: meaning
    for meanings, spellings in ((RANKS, _RANK_WORDS), (SUITS, _SUIT_WORDS))
    for meaning, words in zip(meanings, spellings, strict=True)
    for word in words.split()
} | {"zero": "0", "of": "", "de": "", "and": "", "et": "", "y": ""}
_LETTERS = {rank.lower(): rank for rank in "ATJQK"} | {suit: suit for suit in SUITS}
_FRENCH_LETTERS = {"a": "A", "v": "J", "d": "Q", "r": "K"}
_PICTURES = {
    chr(0x1F0A1 + 16 * row + place + (place > 10)): rank + suit
    for row, suit in enumerate("shdc")
    for place, rank in enumerate(RANKS)
}
_TOKEN = re.compile(
    "|".join(word for word in _WORDS if not word.isascii())
    + r"""|[a-z]+|[0-9]+|[^\s,;|/\\+&.:_*'"()\[\]{}、·–—-]"""
)
_BETWEEN = re.compile(r"[,;|/]")
_ACE_OF = re.compile(r"\bas(?= de |\s*[♠♣♥♦♤♧♡♢]| (?:pi|co|ca|tr|di))")
_SHAPES = (
    (re.compile(r"(?:[A-Z0-9][a-z])+"), re.compile("(.)(.)"), 1),
    (re.compile(r"(?:[a-z][A-Z0-9])+"), re.compile("(.)(.)"), -1),
    (re.compile(r"(?:[A-Z0-9][a-z]?)+"), re.compile("(.)([a-z]?)"), 1),
)
_LABELLED = re.compile(r"([^\s,;|/()]+)\s*\(([^()]+)\)")
_RANKS_IN_WORDS = frozenset(" ".join(_RANK_WORDS).split())
#: Cuts a hand like ``051002``, in which each card has two digits.
PADDED = re.compile(r"\d\d")
_NO_CARD = frozenset(("x", "xx", "-1", "stand", "stands", "stood", "no", "no card", "false"))


@dataclass(frozen=True, slots=True)
class Notation:
    """What one cell cannot show of how the log writes its cards."""

    codes: str | None = None
    #: V, D and R are the court cards.
    french: bool = False
    #: How to cut a hand like ``1058``, where nothing stands between the cards.
    packed: re.Pattern[str] | None = None
    fourteen_is_ace: bool = False
    #: No court card is ever named, so a 10 may be any of them.
    tens_are_points: bool = False
    suits: bool = True
    #: Saving in an encoding that lacks the suits' symbols left a question mark for each.
    lost_suits: bool = False
    #: The codes start at 0, but 00 fills the place of a card that was not dealt.
    double_zero_is_no_card: bool = False


class Cards:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._letters = _FRENCH_LETTERS if notation.french else _LETTERS
        self._known: dict[str, Hand | None] = {}

    def read(self, text: str) -> Hand | None:
        """None where anything in the cell is not a card."""
        if text in self._known:
            return self._known[text]
        if len(text) > LONGEST_CELL:
            text = text.strip()
            if len(text) > LONGEST_CELL:
                return None
        cards = self._known[text] = self._piecemeal(text) or self._spelled(text)
        return cards

    def _piecemeal(self, text: str) -> Hand | None:
        """Reads each card once and remembers it, since a log has many hands but few cards."""
        pieces = _BETWEEN.split(text)
        if len(pieces) == 1 and "(" not in text:
            pieces = text.split()
        if len(pieces) <= 1:
            return None
        cards: Hand = ()
        for piece in pieces:
            found = self.read(piece)
            if found is None or len(found) > 1:
                return None
            cards += found
        return cards

    def _spelled(self, text: str) -> Hand | None:
        plain = plain_number(folded(text))
        if plain in _NO_CARD or is_blank(text):
            return ()
        signs, plain = "", plain.replace("?", " ") if self._notation.lost_suits else plain
        tokens = _TOKEN.findall(_ACE_OF.sub("ace", _LABELLED.sub(self._unlabelled, plain)))
        for token in tokens:
            sign = self._number(token) if token[0] in "0123456789" else self._word(token)
            if sign is None:
                return None
            signs += sign
        if not signs and tokens and tokens[0].isdigit():
            return ()
        for shape, card, way in _SHAPES:
            if shape.fullmatch(signs):
                return tuple([self._card(*parts[::way]) for parts in card.findall(signs)])
        return None

    def _unlabelled(self, match: re.Match[str]) -> str:
        """``K (King)`` is one card spelled twice, though ``K 6 (K)`` is three cards."""
        first, second = self.read(match[1]) or (), self.read(match[2]) or ()
        in_words = {bool(set(_TOKEN.findall(text)) & _RANKS_IN_WORDS) for text in match.groups()}
        if len(first) == len(second) == 1 and first[0][0] == second[0][0] and len(in_words) == 2:
            return match[1] if len(first[0]) >= len(second[0]) else match[2]
        return match[0]

    def _word(self, token: str) -> str | None:
        if token in _WORDS:
            return _WORDS[token]
        if token in _PICTURES:
            return _PICTURES[token]
        if token == "as" and self._notation.french:
            return "A"
        if all(letter in self._letters for letter in token):
            return "".join([self._letters[letter] for letter in token])
        return None

    def _number(self, token: str) -> str | None:
        notation = self._notation
        token = token.zfill(len(token) + len(token) % 2) if notation.packed is PADDED else token
        pieces = notation.packed.findall(token) if notation.packed else [token]
        if notation.codes:
            cards = [_decoded(piece, notation) for piece in pieces]
            return None if None in cards else "".join(filter(None, cards))
        numbers = map(int, pieces)
        ranks = "0" + RANKS + "A" * notation.fourteen_is_ace
        try:
            return "".join([ranks[number] for number in numbers])
        except IndexError:
            return None

    def _card(self, rank: str, suit: str) -> str:
        if rank == "0" or (rank == "T" and self._notation.tens_are_points):
            return "0"
        return rank + suit if self._notation.suits else rank


def is_suit(text: str) -> bool:
    return _WORDS.get(folded(text), folded(text)) in tuple(SUITS)


def _decoded(text: str, notation: Notation) -> str | None:
    scheme = notation.codes or ""
    code = int(text) - int(scheme[0])
    if code == -1 or (text == "00" and notation.double_zero_is_no_card):
        return ""
    if not 0 <= code < 52:
        return None
    suit, rank = divmod(code, 13) if "by-suit" in scheme else divmod(code, 4)[::-1]
    return RANKS[(rank + scheme.endswith("ace-high")) % 13] + SUITS[suit]
