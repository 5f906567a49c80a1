"""Upper bounds on the chance of a result. Unlike the normal curve, they hold for skewed bets."""

from collections.abc import Mapping
from math import exp, lgamma, log, log1p, log10

from .paytable import Prospect

_SEARCH_STEPS = 24
_SMALLEST_SHOWN = 1e-12


def at_least(successes: int, trials: int, chance: float) -> float:
    """The binomial distribution's upper tail."""
    if successes <= 0 or chance >= 1:
        return 1.0
    return sum(
        exp(
            lgamma(trials + 1)
            - lgamma(k + 1)
            - lgamma(trials - k + 1)
            + k * log(chance)
            + (trials - k) * log1p(-chance)
        )
        for k in range(successes, trials + 1)
    )


def as_far_as(gain: int, prospects: Mapping[Prospect, int], deviation: float) -> float:
    """Chernoff's bound on a gain this far out or farther, from so many coups of each prospect.

    ``deviation`` is the standard deviation, negative for a gain below expectation.
    """

    def exponent(scale: float) -> float:
        tilt = exp(scale) / deviation
        return sum(n * _cumulant(one, tilt) for one, n in prospects.items()) - tilt * gain

    low, high = -3.0, 6.0
    for _ in range(_SEARCH_STEPS):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if exponent(left) < exponent(right) else (left, high)
    return exp(min(0.0, exponent(low)))


def _cumulant(prospect: Prospect, tilt: float) -> float:
    most = max(tilt * gain for gain, _ in prospect.gains)
    scaled = sum(ways * exp(tilt * gain - most) for gain, ways in prospect.gains)
    return most + log(scaled / prospect.deals)


def rarity(chance: float) -> str:
    return f"less than once in {10 ** int(-log10(max(chance, _SMALLEST_SHOWN))):,} times"
