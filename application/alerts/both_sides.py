"""A customer, or a pair, who keep covering Player and Banker together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ...domain.money import Currency
from ...projections.patterns.stakes import alike, opposed
from .alert import Alert, Coup
from .chance import at_least, rarity

LEAST_ALONE = 5
LEAST_AS_PAIR = 10
RARER_THAN = 1e-6
MOSTLY, NEARLY_ALWAYS = Fraction(3, 4), Fraction(9, 10)

#: A customer's stakes on Player and on Banker, by the coup's place in the day.
_Sides = dict[int, tuple[int, int]]


def covering_both_sides(coups: Sequence[Coup], money: Currency, large: int) -> Iterator[Alert]:
    sides = defaultdict[str, _Sides](dict)
    bets_at_table = defaultdict[str, Counter[str]](Counter)
    for place, coup in enumerate(coups):
        for customer, spot, amount, _ in coup.stakes:
            if spot in ("player", "banker"):
                player, banker = sides[customer].get(place, (0, 0))
                is_player = spot == "player"
                sides[customer][place] = (amount, banker) if is_player else (player, amount)
                bets_at_table[coup.table][customer] += 1
    for customer, own in sides.items():
        yield from _alone(customer, own, coups, money)
    pairs = set[tuple[str, str]]()
    for present in bets_at_table.values():
        regulars = [customer for customer, bets in present.items() if bets >= LEAST_AS_PAIR]
        pairs.update(combinations(sorted(regulars, key=lambda name: (len(name), name)), 2))
    for one, other in pairs:
        yield from _pair((one, other), sides[one], sides[other], coups, money, large)


def _alone(customer: str, own: _Sides, coups: Sequence[Coup], money: Currency) -> Iterator[Alert]:
    covered = [place for place, stakes in own.items() if alike(*stakes)]
    if len(covered) >= LEAST_ALONE:
        player, banker = (sum(own[place][side] for place in covered) for side in (0, 1))
        explanation = (
            f"{customer} covered both sides in {len(covered):,} of {len(own):,} coups, with "
            f"{money.show(player)} on Player and {money.show(banker)} on Banker."
        )
        found = [coups[place] for place in covered]
        yield Alert("both_sides", found[-1].time, explanation, found, (customer,))


def _pair(
    pair: tuple[str, str],
    one: _Sides,
    other: _Sides,
    coups: Sequence[Coup],
    money: Currency,
    large: int,
) -> Iterator[Alert]:
    shared = {
        place: (one[place][0] - one[place][1], other[place][0] - other[place][1])
        for place in one.keys() & other.keys()
    }
    covered = sorted(place for place, net_stakes in shared.items() if opposed(*net_stakes))
    if len(covered) < max(LEAST_AS_PAIR, len(shared) / 2):
        return
    staked = sum(sum(one[place]) + sum(other[place]) for place in covered)
    chance = at_least(len(covered), len(shared), by_habit(*zip(*shared.values(), strict=True)))
    needed = max(NEARLY_ALWAYS * len(shared), MOSTLY * len(one), MOSTLY * len(other))
    if chance < RARER_THAN:
        why = f"Their own habits, followed apart, would give that {rarity(chance)}."
    elif len(covered) >= needed and staked >= large:
        why = "Habit could explain it, but they seldom play apart and the sum is large."
    else:
        return
    explanation = (
        f"{pair[0]} and {pair[1]} took opposite sides for like stakes in {len(covered):,} of the "
        f"{len(shared):,} coups that both played, staking {money.show(staked)} between them. {why}"
    )
    found = [coups[place] for place in covered]
    yield Alert("both_sides_pair", found[-1].time, explanation, found, pair)


def by_habit(one: Collection[int], other: Collection[int]) -> float:
    """How often any bet of the one would cancel any bet of the other."""
    ones, others = Counter(one), Counter(other)
    ways = sum(m * n for a, m in ones.items() for b, n in others.items() if opposed(a, b))
    return ways / (len(one) * len(other))
