"""A large cash buy-in with little play."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction

from ...domain.money import Currency
from ...projections.patterns.stakes import exposure
from ..plurals import counted
from .alert import Alert, Coup

LITTLE = Fraction(1, 5)


@dataclass(frozen=True)
class Visit:
    """One customer's day at the cage."""

    customer: str
    #: Of the last cash deposit.
    time: datetime
    cash_in: int
    withdrawn: int = 0
    #: Where they bought in: tables, with their games.
    places: frozenset[tuple[str, str]] = frozenset()

    @property
    def left_money_in(self) -> bool:
        return 2 * self.withdrawn < self.cash_in


def _at_risk(coup: Coup, customer: str) -> int:
    """A banker risks what is staked against them. Player and Banker together cancel out."""
    at_risk, _ = exposure(s for s in coup.stakes if customer in (s.customer, coup.banker))
    return at_risk


def little_play(
    visits: Sequence[Visit], coups: Iterable[Coup], money: Currency, large: int
) -> Iterator[Alert]:
    played: dict[str, list[Coup]] = {v.customer: [] for v in visits if v.cash_in >= large}
    for coup in coups if played else ():
        for customer in played.keys() & {coup.banker, *(s.customer for s in coup.stakes)}:
            played[customer].append(coup)
    for visit in visits:
        own = played.get(visit.customer, [])
        risked = sum(_at_risk(coup, visit.customer) for coup in own)
        if visit.cash_in >= large and risked < LITTLE * visit.cash_in:
            explanation = (
                f"{visit.customer} paid in {money.show(visit.cash_in)} in cash, put "
                f"{money.show(risked)} at risk in {counted(len(own), 'coup')} "
                f"({100 * risked // visit.cash_in}% of it), and withdrew "
                f"{money.show(visit.withdrawn) if visit.withdrawn else 'nothing'} that day."
            )
            yield Alert(
                "little_play",
                visit.time,
                explanation,
                own,
                (visit.customer,),
                visit.places,
                amount=visit.cash_in,
            )
