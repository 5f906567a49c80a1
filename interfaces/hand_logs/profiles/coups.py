"""A record's coup: its ids, hands, totals and winner, read as a profile says."""

import re
import unicodedata
from sys import intern
from typing import Any, NamedTuple

from ....application.hand_logs.entries import Hand, Winner
from ....domain.cards import RANKS
from ...spreadsheets.sheet import quoted
from . import profile
from .paths import Misfit, getter, opened, text, whole

#: A finding's rule and message.
Fault = tuple[str, str]

_LONGEST = 200
_TOTALS = {str(total): total for total in range(10)}


class Result(NamedTuple):
    player: Hand
    banker: Hand
    player_total: int | None
    banker_total: int | None
    winner: Winner | None
    faults: tuple[Fault, ...]


class Place(NamedTuple):
    shoe: str
    number: str
    time: str


class _BadCard(Exception):
    pass


class CoupReader:
    def __init__(self, coup: profile.Coup, cards: profile.Cards) -> None:
        self._profile = coup
        self._id = [getter(path) for path in coup.id]
        self._table = getter(coup.table)
        self._place = [getter(path) for path in (coup.shoe, coup.number, coup.time)]
        self._hands = [[getter(path) for path in paths] for paths in (coup.player, coup.banker)]
        self._copies = [getter(coup.player_copy), getter(coup.banker_copy)]
        self._totals = {"Player": getter(coup.player_total), "Banker": getter(coup.banker_total)}
        self._cards, self._winner = getter(coup.cards), getter(coup.winner)
        self._layouts = [_layout(layout) for layout in coup.layout]
        self._flags = [(winner, getter(path)) for winner, path in coup.winner_flags.items()]
        self._winners = {c.casefold(): who for who, codes in coup.winners.items() for c in codes}
        self._card_fields = [getter(path) for path in cards.fields]
        self._spellings = _spellings(cards)
        known = "|".join(map(re.escape, sorted(filter(None, self._spellings), key=len)[::-1]))
        # The lookahead keeps 53 from being read as the cards 5 and 3.
        self._token = re.compile(rf"(?:{known})(?:(?<!\d)|(?!\d))|[^\s,;|-]")

    def ids(self, record: dict[str, Any]) -> tuple[str, str]:
        """The table and the round. The round is empty if the record does not give all of it."""
        parts = [text(get(record)) for get in self._id]
        return intern(text(self._table(record))), "-".join(parts) if all(parts) else ""

    def place(self, record: dict[str, Any]) -> Place:
        return Place(*[intern(text(get(record))) for get in self._place])

    def result(self, record: dict[str, Any]) -> Result | None:
        """None where the record has no cards."""
        faults: list[Fault] = []
        player: Hand = ()
        banker: Hand = ()
        try:
            player, banker = self._both_hands(record, faults)
            if not (player or banker):
                return None
        except _BadCard as bad:
            faults.append(("bad_card", f"{quoted(str(bad))} cannot be read as cards"))
        else:
            for name, hand in (("Player", player), ("Banker", banker)):
                if not 2 <= len(hand) <= 3:
                    count = f"{len(hand)} card{'s' * (len(hand) != 1)}"
                    faults.append(("card_count", f"{name} has {count}; a hand has two or three"))
                    player = banker = ()
        totals = []
        for name, get in self._totals.items():
            said = whole(text(get(record)))
            totals.append(_TOTALS.get(said))
            if said and said not in _TOTALS:
                faults.append(("wrong_total", f"{name}'s total {quoted(said)} is not 0–9"))
        winner = self._read_winner(record, faults)
        return Result(player, banker, totals[0], totals[1], winner, tuple(faults))

    def _both_hands(self, record: dict[str, Any], faults: list[Fault]) -> tuple[Hand, Hand]:
        if self._profile.cards:
            return self._divided(opened(self._cards(record)))
        hands = []
        for getters, get_copy in zip(self._hands, self._copies, strict=True):
            value = [get(record) for get in getters] if len(getters) > 1 else getters[0](record)
            hands.append(self._hand(value))
            if (copy := get_copy(record)) and copy != value and self._hand(copy) != hands[-1]:
                faults.append(("differing_repeat", "The record gives a hand twice, differently"))
        return hands[0], hands[1]

    def _divided(self, cards: Any) -> tuple[Hand, Hand]:
        if not cards:
            return (), ()
        if type(cards) is list:
            if len(cards) != 6:
                raise Misfit(f"{self._profile.cards} has {len(cards)} places for cards, not 6")
            return self._hand(cards[:3]), self._hand(cards[3:])
        plain = unicodedata.normalize("NFKC", text(cards))
        for layout in self._layouts if len(plain) <= _LONGEST else ():
            if match := layout.fullmatch(plain):
                return self._hand(match["player"]), self._hand(match["banker"])
        raise _BadCard(plain)

    def _hand(self, value: Any) -> Hand:
        value = opened(value)
        if type(value) is list:
            tokens = list(map(self._card, value))
        elif len(plain := text(value).upper().replace("\ufe0f", "")) <= _LONGEST:
            tokens = self._token.findall(plain)
        else:
            raise _BadCard(plain)
        cards = list(map(self._spellings.get, tokens))
        while cards and cards[-1] == "":
            cards.pop()
        if not all(cards):
            raise _BadCard(" ".join(tokens) if type(value) is list else text(value))
        return tuple(filter(None, cards))

    def _card(self, card: Any) -> str:
        if type(card) is str and self._card_fields:
            card = opened(card)
        if type(card) is not dict or not self._card_fields:
            return text(card).upper()
        spelling = ""
        for get in self._card_fields:
            spelling += text(get(card))
        return spelling.upper()

    def _read_winner(self, record: dict[str, Any], faults: list[Fault]) -> Winner | None:
        if self._flags:
            flags = [(who, text(get(record)).lower()) for who, get in self._flags]
            named = [who for who, flag in flags if flag in ("true", "1")]
            if len(named) == 1:
                return named[0]
            if any(flag for _, flag in flags):
                faults.append(("wrong_winner", f"The record marks {len(named)} winners"))
            return None
        said = code = text(self._winner(record))
        if part := self._profile.winner_part:
            code = "".join(said.split(",")[part - 1 : part]).strip()
        winner = self._winners.get(whole(code).casefold())
        if said and not winner:
            message = f"The winner {quoted(said)} is not Player, Banker or Tie"
            faults.append(("wrong_winner", message))
        return winner


def _spellings(cards: profile.Cards) -> dict[str, str]:
    """Each spelling's card, or the empty text for no card."""
    found = dict.fromkeys(["", *map(str.upper, cards.no_card)], "")
    for suit_at, suits in enumerate(cards.suits.upper().split()):
        for rank_at, ranks in enumerate(cards.ranks.upper().split()):
            card = intern(RANKS[rank_at] + "shcd"[suit_at])
            if cards.spelling == "number":
                found[str(13 * suit_at + rank_at + 1)] = card
                continue
            for suit in suits.split("/"):
                for rank in ranks.split("/"):
                    found[rank + suit if cards.spelling == "rank suit" else suit + rank] = card
    return found


def _layout(layout: str) -> re.Pattern[str]:
    pieces = re.findall(r"<player>|<banker>|\S", unicodedata.normalize("NFKC", layout))
    return re.compile(
        r"\s*+".join(f"(?P{piece}.*?)" if len(piece) > 1 else re.escape(piece) for piece in pieces)
    )
