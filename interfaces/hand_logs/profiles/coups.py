"""A record's coup: its ids, hands, totals and winner, read as a profile says."""

import re
import unicodedata
from contextlib import suppress
from itertools import compress
from operator import itemgetter
from sys import intern
from typing import Any, NamedTuple

from ....application.hand_logs.entries import Hand, Winner
from ....domain.cards import RANKS
from ...spreadsheets.sheet import quoted
from . import profile
from .paths import Misfit, getter, getters, opened, roots, text, whole

#: A finding's rule and message.
Fault = tuple[str, str]

_LONGEST = 200
_MOST_MET = 1_000
_TRUE = frozenset(("true", "1"))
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
        self._ids = getters([coup.table, *coup.id])
        self._place = getters([coup.shoe, coup.number, coup.time])
        self._hands = [
            (getter(paths[0]) if len(paths) == 1 else getters(paths), getter(copy))
            for paths, copy in ((coup.player, coup.player_copy), (coup.banker, coup.banker_copy))
        ]
        self._totals = getters([coup.player_total, coup.banker_total])
        self._cards, self._winner = getter(coup.cards), getter(coup.winner)
        singles = (coup.cards, coup.player_copy, coup.banker_copy, coup.winner)
        others = (coup.player_total, coup.banker_total, *coup.winner_flags.values())
        self._sources = roots([*coup.player, *coup.banker, *filter(None, (*singles, *others))])
        #: By table: the fields from which its last result was read, and that result.
        self._last: dict[str, tuple[list[Any], Result | None]] = {}
        self._layouts = [_layout(layout) for layout in coup.layout]
        self._flags = getters([*coup.winner_flags.values()])
        self._winners = {c.casefold(): who for who, codes in coup.winners.items() for c in codes}
        self._card_fields = [getter(path) for path in cards.fields]
        self._card_key = itemgetter(*cards.fields) if cards.fields else str
        #: The cards met so far, by ``_card_key`` of how they were written.
        self._met: dict[Any, str] = {}
        self._spellings = _spellings(cards)
        known = "|".join(map(re.escape, sorted(filter(None, self._spellings), key=len)[::-1]))
        # The lookahead keeps 53 from being read as the cards 5 and 3.
        self._token = re.compile(rf"(?:{known})(?:(?<!\d)|(?!\d))|[^\s,;|-]")

    def ids(self, record: dict[str, Any]) -> tuple[str, str]:
        """The table and the round. The round is empty if the record does not give all of it."""
        table, *parts = map(text, self._ids(record))
        return intern(table), "-".join(parts) if all(parts) else ""

    def place(self, record: dict[str, Any]) -> Place:
        return Place(*map(intern, map(text, self._place(record))))

    def result(self, record: dict[str, Any], table: str) -> Result | None:
        """None where the record has no cards. Each bet on a round repeats it, so it is kept."""
        if self._sources is None:
            return self._result(record)
        sources, last = list(map(record.get, self._sources)), self._last.get(table)
        if last is None or last[0] != sources:
            last = self._last[table] = sources, self._result(record)
        return last[1]

    def _result(self, record: dict[str, Any]) -> Result | None:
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
        players, bankers = self._totals(record)
        return Result(
            player,
            banker,
            None if players is None else _total("Player", players, faults),
            None if bankers is None else _total("Banker", bankers, faults),
            self._read_winner(record, faults),
            tuple(faults),
        )

    def _both_hands(self, record: dict[str, Any], faults: list[Fault]) -> tuple[Hand, Hand]:
        if self._profile.cards:
            return self._divided(opened(self._cards(record)))
        hands = []
        for get, get_copy in self._hands:
            hands.append(self._hand(value := get(record)))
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
        if type(value) is list and value:
            dealt = value if value[-1] not in (None, "") else value[:-1]
            try:
                return tuple(map(self._met.__getitem__, map(self._card_key, dealt)))
            except (KeyError, TypeError):
                pass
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
        hand = tuple(filter(None, cards))
        if type(value) is list and len(self._met) < _MOST_MET:
            with suppress(KeyError, TypeError):
                self._met.update(zip(map(self._card_key, value), hand, strict=False))
        return hand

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
        if winners := self._profile.winner_flags:
            flags = list(map(str.lower, map(text, self._flags(record))))
            named = list(compress(winners, map(_TRUE.__contains__, flags)))
            if len(named) == 1:
                return named[0]
            if any(flags):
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


def _total(name: str, value: Any, faults: list[Fault]) -> int | None:
    said = whole(text(value))
    if said and said not in _TOTALS:
        faults.append(("wrong_total", f"{name}'s total {quoted(said)} is not 0–9"))
    return _TOTALS.get(said)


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
