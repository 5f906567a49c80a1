"""Two customers who keep taking opposite sides, or of whom one keeps losing to the other."""

from collections.abc import Iterator, Sequence
from math import sqrt

from ...domain.money import Currency
from ...projections.patterns.stakes import exposure, opposed, pair_of
from ...projections.patterns.sums import Result
from ..plurals import counted
from .alert import Alert, Coup
from .both_sides import MOSTLY, NEARLY_ALWAYS, RARER_THAN, by_habit
from .chance import at_least, rarity
from .window import Window

LEAST_OPPOSED = 20
LEAST_DAYS = 3
#: What a banker may be expected to win of the stakes, against a punter who plays badly.
BANKERS_EDGE_PERCENT = 2
LEAST_DEVIATIONS = 4


def opposed_over_days(window: Window, money: Currency) -> Iterator[Alert]:
    today = window.today.pairs()
    earlier = window.history.pairs({one for one, _ in today}) if today else today
    for pair, coups in today.items():
        # The sums leave out days with few shared coups, so half is enough for a closer look.
        if earlier[pair] and 2 * (earlier[pair] + coups) >= LEAST_OPPOSED:
            yield from _opposed(pair, window.coups_of(pair), money)


def _leans(customer: str, coups: Sequence[Coup]) -> dict[str, int]:
    """The stake on Player less that on Banker, for each coup in which there is a difference."""
    leans = {c.id: exposure(s for s in c.stakes if s.customer == customer)[1] for c in coups}
    return {coup: lean for coup, lean in leans.items() if lean}


def _opposed(pair: tuple[str, str], coups: Sequence[Coup], money: Currency) -> Iterator[Alert]:
    one, other = (_leans(customer, coups) for customer in pair)
    shared = [coup for coup in coups if coup.id in one and coup.id in other]
    found = [coup for coup in shared if opposed(one[coup.id], other[coup.id])]
    days = {coup.day for coup in found}
    if (
        len(found) < LEAST_OPPOSED
        or len(found) < NEARLY_ALWAYS * len(shared)
        or len(days) < LEAST_DAYS
    ):
        return
    chance = at_least(len(found), len(shared), by_habit(one.values(), other.values()))
    if chance < RARER_THAN:
        why = f"Their own habits, followed apart, would give that {rarity(chance)}."
    elif len(found) >= MOSTLY * max(len(one), len(other)):
        why = "Habit could explain it, but they seldom play apart."
    else:
        return
    staked = sum(abs(one[coup.id]) + abs(other[coup.id]) for coup in found)
    explanation = (
        f"{pair[0]} and {pair[1]} took opposite sides for like stakes in {len(found):,} of the "
        f"{len(shared):,} coups that both played, on {len(days)} days since {min(days)}, staking "
        f"{money.show(staked)} between them. {why}"
    )
    yield Alert("opposed_pair", found[-1].time, explanation, found, pair, since=min(days))


def one_way_losses(window: Window, money: Currency) -> Iterator[Alert]:
    """Both ways of meeting are taken together: each as banker, and each as punter."""
    met = {pair_of(one, other) for one, role, other in window.today.results if role == "banker"}
    for pair in met:
        for winner, loser in (pair, pair[::-1]):
            punting = window.results.get((winner, "banker", loser), Result())
            banking = window.results.get((loser, "banker", winner), Result())
            gain = punting.net - banking.net
            excess = gain - banking.staked * BANKERS_EDGE_PERCENT // 100
            deviations = excess / sqrt(punting.squares + banking.squares)
            if deviations < LEAST_DEVIATIONS:
                continue
            coups = [coup for coup in window.coups_of(pair) if _have_met(coup, pair)]
            days = {coup.day for coup in coups}
            explanation = (
                f"{loser} lost {money.show(gain)} to {winner} on stakes of "
                f"{money.show(punting.staked + banking.staked)}, in {len(coups):,} coups that one "
                f"of them banked, on {counted(len(days), 'day')} since {min(days)}. That is "
                f"{deviations:.1f} standard deviations out."
            )
            yield Alert("one_way_losses", coups[-1].time, explanation, coups, pair, since=min(days))


def _have_met(coup: Coup, pair: tuple[str, str]) -> bool:
    return coup.banker in pair and any(stake.customer in pair for stake in coup.stakes)
