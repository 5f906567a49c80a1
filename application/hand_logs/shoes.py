"""Gathering a log's coups into shoes, and judging each shoe's composition and order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...domain.card_patterns import ordered_runs, surplus_cards
from .entries import Entry, Finding, Hand, show

#: A name that comes back after so many coups in a row, and then another shoe, is a new shoe's.
_LONG_STRETCH = 20


class _Dealt(NamedTuple):
    row: int
    coup: str
    cards: Hand


@dataclass(slots=True)
class _Shoe:
    name: str
    coups: list[_Dealt] = field(default_factory=list)
    seen: set[tuple[str, Hand]] = field(default_factory=set)
    stretch: int = 0


class Shoes:
    def __init__(self) -> None:
        self._shoes: list[_Shoe] = []
        self._named: dict[tuple[str, str], _Shoe] = {}
        self._on_table: dict[str, _Shoe] = {}

    def __len__(self) -> int:
        return len(self._shoes)

    def add(self, entry: Entry) -> None:
        player, banker = entry.player, entry.banker
        cards: Hand = ("?",)
        if player:
            cards = (player[0], banker[0], player[1], banker[1], *player[2:], *banker[2:])
        shoe = self._shoe(entry, cards)
        # A log with a row for each wager repeats the cards, which left the shoe only once.
        if entry.continues or (entry.coup and (entry.coup, cards) in shoe.seen):
            return
        if entry.coup:
            shoe.seen.add((entry.coup, cards))
        shoe.coups.append(_Dealt(entry.row, entry.coup, cards))
        shoe.stretch += 1

    def findings(self, decks: int) -> Iterator[Finding]:
        for shoe in self._shoes:
            if shoe.coups:
                name = f"Shoe {shoe.name} (rows {shoe.coups[0].row}–{shoe.coups[-1].row})"
                if surplus := _surplus(shoe.coups, decks):
                    yield Finding(None, "composition", f"{name} {surplus}")
                if order := _order(shoe.coups):
                    yield Finding(None, "ordered_run", f"{name} {order}")

    def _shoe(self, entry: Entry, cards: Hand) -> _Shoe:
        shoe = self._named.get((entry.table, entry.shoe))
        resumed = shoe is not self._on_table.get(entry.table)
        if (
            shoe is None
            or (resumed and shoe.stretch >= _LONG_STRETCH)
            or _numbering_restarts(shoe, entry.coup, cards)
        ):
            shoe = _Shoe(f"{entry.shoe} of table {entry.table}" if entry.table else entry.shoe)
            self._shoes.append(shoe)
            self._named[entry.table, entry.shoe] = shoe
        elif resumed:
            shoe.stretch = 0
        self._on_table[entry.table] = shoe
        return shoe


def _numbering_restarts(shoe: _Shoe, coup: str, cards: Hand) -> bool:
    return (
        len(shoe.coups) >= _LONG_STRETCH
        and shoe.coups[0].coup == coup != shoe.coups[-1].coup
        and bool(coup)
        and shoe.coups[0].cards != cards
    )


def _surplus(coups: list[_Dealt], decks: int) -> str:
    found = surplus_cards([card for coup in coups for card in coup.cards], decks)
    told = []
    for card, seen, held in found[:5]:
        what = "tens and court cards" if card == "0" else f"copies of {card}"
        told.append(f"{seen} {what} (at most {held})")
    if len(found) > len(told):
        told.append(f"and {len(found) - len(told)} more")
    hold = "1 deck holds" if decks == 1 else f"{decks} decks hold"
    return f"has more than {hold}: {', '.join(told)}" if found else ""


def _order(coups: list[_Dealt]) -> str:
    """Logs also come newest first, or sorted by something else."""
    orders = [coups, coups[::-1]]
    if all(coup.coup.isdecimal() for coup in coups):
        numbered = sorted(coups, key=lambda coup: (len(coup.coup), coup.coup))
        if numbered not in orders:
            orders.append(numbered)
    found = []
    for order in orders:
        cards = [card for coup in order for card in coup.cards]
        found += [(run, order, cards) for run in ordered_runs(cards)]
    if not found:
        return ""
    (start, length), order, cards = max(found, key=lambda each: each[0].length)
    row = [coup.row for coup in order for _ in coup.cards][start]
    first = show(tuple(cards[start : start + min(length, 13)]))
    return f"dealt {length} cards in factory order from row {row}, beginning {first}"
