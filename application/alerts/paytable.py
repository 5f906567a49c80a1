"""What the stakes of one coup can come to, exactly, under one set of rules."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ...domain.table.game import Game, Odds, edition_of
from ...domain.table.rules import Rules, Spot

#: Stakes on one coup, in sorted order.
Layout = tuple[tuple[Spot, int], ...]

_REMEMBERED = 2048


class Prospect(NamedTuple):
    """Stakes on one coup win and lose together, so they have one distribution between them."""

    #: Each possible gain, after commission as the table rounds it, and its number of deals.
    gains: tuple[tuple[int, int], ...]
    deals: int
    #: The gains of all the deals, added up.
    total: int
    variance: float


class Paytable:
    def __init__(self, game: Game, rules: Rules, odds: Odds) -> None:
        self._game, self._rules = game, rules
        self._ways = lru_cache(None)(odds.deals)
        self._gains = lru_cache(_REMEMBERED)(self._gains_of)
        self.prospect = lru_cache(_REMEMBERED)(self._prospect)

    def _gains_of(self, spots: tuple[Spot, ...], spot: Spot, stake: int) -> list[int]:
        paid = (
            self._game.outcomes(self._rules, hands, spot, stake) for hands, _ in self._ways(spots)
        )
        return [sum(part.gain - part.commission for part in parts) for parts in paid]

    def _prospect(self, layout: Layout) -> Prospect:
        spots = tuple(dict.fromkeys(spot for spot, _ in layout))
        together = map(sum, zip(*(self._gains(spots, *stake) for stake in layout), strict=True))
        gains = Counter[int]()
        for gain, (_, ways) in zip(together, self._ways(spots), strict=True):
            gains[gain] += ways
        deals = gains.total()
        total = sum(gain * ways for gain, ways in gains.items())
        squares = sum(gain * gain * ways for gain, ways in gains.items())
        return Prospect(tuple(gains.items()), deals, total, (squares * deals - total**2) / deals**2)


@lru_cache(16)
def _paytable(game: Game, rules_json: str) -> Paytable | None:
    rules = game.rules.model_validate_json(rules_json)
    odds = game.odds(rules)
    return Paytable(game, rules, odds) if odds else None


def paytable_of(rules: Rules) -> Paytable | None:
    """None if this edition of the game gives no exact odds."""
    return _paytable(edition_of(rules), rules.model_dump_json())
