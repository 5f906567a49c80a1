"""A customer's or a table's win for a day that is far outside expectation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from math import copysign, sqrt

from ...domain.money import Currency
from ...projections.patterns.stakes import Stake
from ..plurals import counted
from .alert import Alert, Coup
from .chance import as_far_as, rarity
from .paytable import Prospect

LEAST_DEVIATIONS = 3
RARER_THAN = 1e-4


class Tally:
    """The punto banco coups of one customer or table, and what chance would give on them."""

    def __init__(self) -> None:
        self.coups: list[Coup] = []
        self.prospects = Counter[Prospect]()
        self.staked = self.gain = 0

    def add(self, coup: Coup, stakes: Sequence[Stake]) -> None:
        if coup.paytable and stakes:
            layout = tuple(sorted((stake.spot, stake.amount) for stake in stakes))
            self.prospects[coup.paytable.prospect(layout)] += 1
            self.coups.append(coup)
            self.staked += sum(stake.amount for stake in stakes)
            self.gain += sum(stake.net for stake in stakes)

    def explain_if_unlikely(self, money: Currency, side: int) -> str | None:
        """``side`` is 1 to tell it as the customers' result, and -1 as the house's."""
        played = self.prospects.items()
        deviation = sqrt(sum(n * one.variance for one, n in played))
        expected = sum(Fraction(n * one.total, one.deals) for one, n in played)
        excess = float(self.gain - expected)
        if not deviation or abs(excess) < LEAST_DEVIATIONS * deviation:
            return None
        chance = as_far_as(self.gain, self.prospects, copysign(deviation, excess))
        if chance >= RARER_THAN:
            return None
        result, due = side * self.gain, round(side * expected)
        return (
            f"{'lost' if result < 0 else 'won'} {money.show(abs(result))} on stakes of "
            f"{money.show(self.staked)} in {counted(len(self.coups), 'coup')}, against an expected "
            f"{'loss' if due < 0 else 'win'} of {money.show(abs(due))}. That is "
            f"{abs(excess) / deviation:.1f} standard deviations out, which chance gives "
            f"{rarity(chance)}."
        )


def unlikely_wins(coups: Iterable[Coup], money: Currency) -> Iterator[Alert]:
    tables, customers = defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally)
    for coup in coups:
        tables[coup.table].add(coup, coup.stakes)
        own = defaultdict[str, list[Stake]](list)
        for stake in coup.stakes:
            own[stake.customer].append(stake)
        for customer, stakes in own.items():
            customers[customer].add(coup, stakes)
    for table, tally in tables.items():
        if explanation := tally.explain_if_unlikely(money, -1):
            time = tally.coups[-1].time
            yield Alert(
                "table_win", time, f"Table {table} {explanation}", tally.coups, about=(table,)
            )
    for customer, tally in customers.items():
        if explanation := tally.explain_if_unlikely(money, 1):
            time = tally.coups[-1].time
            yield Alert("customer_win", time, f"{customer} {explanation}", tally.coups, (customer,))
