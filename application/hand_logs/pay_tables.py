"""Noticing that a log's wrong payouts are right by another pay table."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from ...domain.games.punto_banco.rules import PRESETS, PuntoBancoRules
from .entries import Entry, Wager
from .wagers import Due, PayTable

#: Of each kind of bet, at each table.
_MOST_TRIED = 200
_FEWEST_MENDED = 3
_KINDS = {"banker": "Banker", "tie": "Tie", "player_pair": "pair", "banker_pair": "pair"}
#: What casinos commonly change, besides the preset.
_HOUSE_RULES: dict[str, list[tuple[str, object]]] = {
    "Banker": [("commission_percent", Decimal(0)), ("commission_percent", Decimal(4))],
    "Tie": [("tie_pays", 8), ("tie_pays", 9)],
    "pair": [("pair_pays", 11), ("pair_pays", 12)],
}


class OtherPayTable(NamedTuple):
    #: Banker, Tie or pair.
    kind: str
    #: Empty if it fits the whole log.
    table: str
    #: ``preset`` or a house rule, and its value.
    setting: str
    value: str
    tried: int
    #: How many of those are wrong by the rules in use, and how many by this pay table.
    wrong: int
    left: int


class _Payout(NamedTuple):
    wager: Wager
    coup: Entry
    was_paid: bool


class Payouts:
    """A sample of the payouts on which pay tables differ."""

    def __init__(self) -> None:
        self._kept = {kind: defaultdict[str, list[_Payout]](list) for kind in _HOUSE_RULES}

    def add(self, wager: Wager, coup: Entry, due: Due) -> None:
        if (due.net > 0 or not due.was_paid) and wager.spot in _KINDS and not wager.no_commission:
            kept = self._kept[_KINDS[wager.spot]][coup.table]
            if len(kept) < _MOST_TRIED:
                kept.append(_Payout(wager, coup, due.was_paid))

    def other_pay_tables(self, rules: PuntoBancoRules) -> Iterator[OtherPayTable]:
        """For each kind of bet, the one that fits the whole log, or else those that fit a table."""
        for kind, tables in self._kept.items():
            rivals = [(name, str(value), PayTable(r)) for name, value, r in _rivals(kind, rules)]
            if whole := _best(kind, "", [p for kept in tables.values() for p in kept], rivals):
                yield whole
            else:
                yield from filter(None, (_best(kind, *table, rivals) for table in tables.items()))


def _rivals(kind: str, rules: PuntoBancoRules) -> Iterator[tuple[str, object, PuntoBancoRules]]:
    for name, preset in PRESETS.items() if kind == "Banker" else ():
        own = {"banker_pays": preset.banker_pays, "commission_percent": preset.commission_percent}
        yield "preset", name, rules.model_copy(update=own)
    for name, value in _HOUSE_RULES[kind]:
        yield name, value, rules.model_copy(update={name: value})


def _best(
    kind: str, table: str, payouts: list[_Payout], rivals: list[tuple[str, str, PayTable]]
) -> OtherPayTable | None:
    wrong = sum(not payout.was_paid for payout in payouts)
    if wrong < _FEWEST_MENDED or 2 * wrong <= len(payouts):
        return None
    found = []
    for setting, value, pays in rivals:
        dues = [pays.due(payout.wager, payout.coup) for payout in payouts]
        left = sum(not (due and due.was_paid) for due in dues)
        found.append(OtherPayTable(kind, table, setting, value, len(payouts), wrong, left))
    best = min(found, key=lambda each: each.left)
    return best if wrong >= 3 * best.left and wrong - best.left >= _FEWEST_MENDED else None
