"""A row's two hands, from a column for each hand, for each card, or for all the cards."""

import re
from collections.abc import Sequence

from ...application.hand_logs.coups import is_lawful, playable
from ...application.hand_logs.entries import Hand
from ...domain.cards import total
from ...domain.games.punto_banco.draws import player_draws
from ...domain.refusal import BadInput
from ..spreadsheets.sheet import Number, quoted
from ..spreadsheets.text import LONGEST_CELL, folded
from .cards import Cards
from .layout import Layout
from .notation import notation_of
from .words import BANKER, PLAYER

_SLOTS = re.compile(r"[,;|/]")
_HALVES = re.compile(r"\s+vs?\.?\s+|\s+-\s+|[|;/]|\],\s*\[")
_LABEL = re.compile(
    rf"(?<![a-z])(?:({PLAYER.replace(' ', '|')}|p)|{BANKER.replace(' ', '|')}|b)(?![a-z])\s*[:=]?"
)
_WITH_TOTAL = re.compile(r"(?<=\S)\s?(?:[(\[]\s?(\d)\s?[)\]]|=\s?(\d))\s*$")
_FIFTH_CARD = "The log does not say who took a fifth card: Player on 0–5, otherwise Banker."
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[-/ ][A-Za-z]{3}$|\d\d?/\d\d?/\d{4}")


class Unreadable(Exception):
    """Its arguments are a finding's rule and message."""


class Hands:
    def __init__(self, layout: Layout, sample: Sequence[list[str]], codes: str | None) -> None:
        self._dealt = layout.slots("cards")
        self._order = layout.order
        self._sides = {name: layout.slots(name.lower()) for name in ("Player", "Banker")}
        groups = [self._dealt] if self._dealt else list(self._sides.values())
        self._slots = [slot for group in groups for slot in group]
        texts = [text for row in sample for text in self.texts(row)]
        whole_hands = len(groups[0]) == 1
        # Only a total follows nearly every hand in brackets; a third card follows under half.
        closing = [bool(_WITH_TOTAL.search(text[:LONGEST_CELL])) for text in texts if text]
        self.hold_totals = whole_hands and not self._dealt and 4 * sum(closing) > 3 * len(closing)
        texts = [self._without_total(text) for text in texts]
        notation, self.notes = notation_of(texts, codes, whole_hands=whole_hands)
        if self.hold_totals:
            self.notes.append("The number that closes each hand was read as its total.")
        self.cards = Cards(notation)
        self._zero_is_no_card = self._keeps_places = False
        self._learn_conventions(sample)

    def texts(self, row: list[str]) -> list[str]:
        return _texts(row, self._slots)

    def read(self, row: list[str]) -> tuple[Hand, Hand]:
        """Two empty hands where the row has no cards."""
        if self._dealt:
            player, banker = self._deal(_texts(row, self._dealt))
        else:
            player, banker = (self._hand(n, _texts(row, s)) for n, s in self._sides.items())
        if self._zero_is_no_card:
            player, banker = (h[:2] if h[2:] == ("0",) else h for h in (player, banker))
        if (player or banker) and not (2 <= len(player) <= 3 and 2 <= len(banker) <= 3):
            name, hand = ("Banker", banker) if 2 <= len(player) <= 3 else ("Player", player)
            raise Unreadable("card_count", f"{name} has {_count(hand)}; a hand has two or three")
        return player, banker

    def totals(self, row: list[str]) -> list[int | None]:
        """From hands written like ``Kh 6d (6)``."""
        found = [_WITH_TOTAL.search(_texts(row, slots)[0]) for slots in self._sides.values()]
        return [int(match[1] or match[2]) if match else None for match in found]

    def _without_total(self, text: str) -> str:
        return _WITH_TOTAL.sub("", text) if self.hold_totals else text

    def _learn_conventions(self, sample: Sequence[list[str]]) -> None:
        places = [self._places(_texts(row, self._dealt)) for row in sample] if self._dealt else []
        six = [each for each in places if each and len(each) == 6 and all(each[:4])]
        stood = sum(1 for each in six if each[4] and not each[5] and not _draws(each[0] + each[2]))
        gaps = any(each[5] and not each[4] for each in six)
        self._keeps_places = gaps or (len(self._dealt) == 1 and stood < 3)
        hands: list[Hand] = []
        for row in sample:
            try:
                hands += filter(None, self.read(row))
            except Unreadable:
                continue
        thirds = [hand[2] for hand in hands if len(hand) == 3]
        if "0" not in thirds or len(thirds) < len(hands):
            return
        opening = {card[0] for hand in hands for card in hand[:2]}
        if "0" not in opening and opening & set("TJQK"):
            self._zero_is_no_card = True
            self.notes.append("Every hand has a third card, so 0 there was read as no card.")
        elif len(hands) >= 16 and 2 * thirds.count("0") > len(thirds):
            raise BadInput(
                "ambiguous_cards",
                "0 stands both for a card that counts 0 and for no third card; export the log "
                "with those cells empty, or check its totals alone with --column player=",
            )

    def _cell(self, whose: str, text: str) -> Hand:
        # A spreadsheet has made 9.1 of "9,10", or a date of "5/2".
        changed = isinstance(text, Number) and not re.fullmatch(r"-?\d+(\.0+)?", text)
        cards = None if changed else self.cards.read(text)
        if cards is None:
            why = "; a spreadsheet may have changed it" if changed or _DATE.match(text) else ""
            raise Unreadable("bad_card", f"{whose} {quoted(text)} cannot be read as cards{why}")
        return cards

    def _hand(self, name: str, texts: list[str]) -> Hand:
        if len(texts) == 1:
            return self._cell(f"{name}'s", self._without_total(texts[0]))
        cells = [self._cell(f"{name}'s", text) for text in texts]
        if len(cells) == 3 and cells[2] and not (cells[0] and cells[1]):
            raise Unreadable("card_count", f"{name} has a third card, but not the first two")
        return sum(cells, ())

    def _places(self, texts: list[str]) -> list[Hand] | None:
        """A card or none for each place in the deal, where the row is written so."""
        if len(texts) == 1:
            text = texts[0][: LONGEST_CELL + 1].strip().strip("[]")
            texts = _SLOTS.split(text) if _SLOTS.search(text) else text.split()
        places = []
        for text in texts:
            cards = self.cards.read(text.strip(" '\""))
            if cards is None or len(cards) > 1:
                return None
            places.append(cards)
        return places

    def _deal(self, texts: list[str]) -> tuple[Hand, Hand]:
        places = self._places(texts)
        if self._order != "cards":
            return self._by_hand(places or [self._cell("The cell", text) for text in texts])
        if places and len(places) == 6 and any(places):
            if not all(places[:4]):
                raise Unreadable("card_count", "One of the first four cards is missing")
            if places[5] or self._keeps_places:
                return places[0] + places[2] + places[4], places[1] + places[3] + places[5]
        if places is None and len(texts) == 1 and (hands := self._two_hands(texts[0])):
            return hands
        cards = sum(places or [self._cell("The cell", text) for text in texts], ())
        if cards and not 4 <= len(cards) <= 6:
            raise Unreadable("card_count", f"The coup has {_count(cards)}; a coup has four to six")
        player, banker = cards[0:4:2], cards[1:4:2]
        if len(cards) != 5:
            return player + cards[4:5], banker + cards[5:]
        self._note(_FIFTH_CARD)
        return (player + cards[4:], banker) if _draws(player) else (player, banker + cards[4:])

    def _by_hand(self, places: list[Hand]) -> tuple[Hand, Hand]:
        """Three places for each hand, or one hand's cards and then the other's."""
        cards, way = sum(places, ()), 1 if self._order == "cards_player_first" else -1
        if len(places) == 6 and all(places[3:5]):
            cut = len(sum(places[:3], ()))
        elif len(cards) == 5:
            self._note(_FIFTH_CARD)
            cut = (3 if _draws(cards[:2]) else 2) if way == 1 else _after_bankers_cards(cards)
        else:
            cut = len(cards) // 2
        return (cards[:cut], cards[cut:]) if way == 1 else (cards[cut:], cards[:cut])

    def _two_hands(self, text: str) -> tuple[Hand, Hand] | None:
        """One cell may hold the two hands side by side, named or not."""
        text = folded(text)
        parts = _LABEL.split(text)
        named = len(parts) == 5 and bool(parts[1]) != bool(parts[3])
        halves = parts[2::2][:: 1 if parts[1] else -1] if named else _HALVES.split(text)
        if len(halves) != 2:
            return None
        player, banker = (self.cards.read(half.strip()) for half in halves)
        if not player or not banker or not (named or {len(player), len(banker)} <= {2, 3}):
            return None
        if not named:
            self._note("Two groups of cards in one cell were read as Player's, then Banker's.")
        return player, banker

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _texts(row: list[str], slots: Sequence[Sequence[int]]) -> list[str]:
    return [
        row[slot[0]] if len(slot) == 1 else " ".join([row[at] for at in slot]).strip()
        for slot in slots
    ]


def _draws(player: Hand) -> bool:
    return player_draws(total(playable(player)))


def _after_bankers_cards(cards: Hand) -> int:
    """Where Player's hand begins among five cards, of which Banker's come first."""
    cuts = [cut for cut in (2, 3) if is_lawful(cards[cut:], cards[:cut])]
    if len(cuts) == 2:
        raise Unreadable("card_count", "The five cards can be split into two hands in two ways")
    return cuts[0] if cuts else 2


def _count(cards: Hand) -> str:
    return "1 card" if len(cards) == 1 else f"{len(cards) or 'no'} cards"
