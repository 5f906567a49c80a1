"""A customer who keeps trying to bet after the close."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .alert import Alert, Coup
from .chance import at_least

LEAST_COUPS = 3
#: Anybody may be late for this share of their coups.
ORDINARY_SHARE = 0.01
RARER_THAN = 1e-3


def late_bets(refused: Mapping[str, Sequence[Coup]], coups: Iterable[Coup]) -> Iterator[Alert]:
    """``refused`` has, for each customer, the coups that they were late for, timed by the bet."""
    played = defaultdict[str, set[str]](set)
    for coup in coups:
        for stake in coup.stakes:
            if stake.customer in refused:
                played[stake.customer].add(coup.id)
    for customer, late in refused.items():
        tried = len(played[customer] | {coup.id for coup in late})
        if len(late) >= LEAST_COUPS and at_least(len(late), tried, ORDINARY_SHARE) < RARER_THAN:
            explanation = (
                f"{customer} tried to bet after the close in {len(late):,} of the {tried:,} coups "
                "that they played or tried to play. Each late bet was refused."
            )
            yield Alert("late_bets", late[-1].time, explanation, late, (customer,))
