"""What the stakes of one punto banco coup can come to, exactly, under one set of rules."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ...domain.games.punto_banco.odds import deals_by_payout
from ...domain.games.punto_banco.payouts import payout
from ...domain.table.rules import PuntoBancoRules, Spot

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
    def __init__(self, rules: PuntoBancoRules) -> None:
        self._rules = rules
        self._ways = lru_cache(None)(lambda spots: deals_by_payout(rules, spots))
        self._gains = lru_cache(_REMEMBERED)(self._gains_of)
        self.prospect = lru_cache(_REMEMBERED)(self._prospect)

    def _gains_of(self, spots: tuple[Spot, ...], spot: Spot, stake: int) -> list[int]:
        paid = (payout(self._rules, spot, stake, *hands) for *hands, _ in self._ways(spots))
        return [gain - commission for gain, commission in paid]

    def _prospect(self, layout: Layout) -> Prospect:
        spots = tuple(dict.fromkeys(spot for spot, _ in layout))
        together = map(sum, zip(*(self._gains(spots, *stake) for stake in layout), strict=True))
        gains = Counter[int]()
        for gain, (_, _, ways) in zip(together, self._ways(spots), strict=True):
            gains[gain] += ways
        deals = gains.total()
        total = sum(gain * ways for gain, ways in gains.items())
        squares = sum(gain * gain * ways for gain, ways in gains.items())
        return Prospect(tuple(gains.items()), deals, total, (squares * deals - total**2) / deals**2)


@lru_cache(16)
def _paytable(rules: str) -> Paytable:
    return Paytable(PuntoBancoRules.model_validate_json(rules))


def paytable_of(rules: PuntoBancoRules) -> Paytable:
    return _paytable(rules.model_dump_json())
