"""A customer who wins far beyond chance with one dealer, or whom mispays keep favouring."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...domain.money import Currency
from ...projections.mispays.queries import Mispay
from .alert import Alert
from .chance import at_least
from .window import Window
from .wins import LEAST_DEVIATIONS, RARER_THAN, Tally

LEAST_DAYS = 2
LEAST_MISPAYS = 3
MOSTLY = Fraction(3, 4)
#: Anybody may be overpaid in this share of their coups.
ORDINARY_SHARE = 0.005


def dealer_wins(window: Window, money: Currency) -> Iterator[Alert]:
    for (customer, role, dealer), today in window.today.results.items():
        if role != "dealer":
            continue
        whole = window.results[customer, role, dealer]
        is_far_ahead = whole.net > 0 and whole.net**2 >= LEAST_DEVIATIONS**2 * whole.squares
        if not is_far_ahead or whole.coups == today.coups:
            continue
        tally = Tally()
        for coup in window.coups_of([customer]):
            if coup.dealer == dealer:
                tally.add(coup, [stake for stake in coup.stakes if stake.customer == customer])
        days = {coup.day for coup in tally.coups}
        if len(days) < LEAST_DAYS or window.day not in days or tally.gain <= 0:
            continue
        if how := tally.explain_if_unlikely(money, 1):
            yield Alert(
                "dealer_win",
                tally.coups[-1].time,
                f"With dealer {dealer}, on {len(days)} days since {min(days)}, {customer} {how}",
                tally.coups,
                (customer,),
                about=(dealer,),
                since=min(days),
            )


def favouring_mispays(window: Window, money: Currency) -> Iterator[Alert]:
    """One that was put right still counts. One that was taken back never happened."""
    favoured = {one["customer"] for one in _in_favour(list(window.history.mispays(window.day)))}
    by_customer = defaultdict[str, list[Mispay]](list)
    for one in window.history.mispays(window.first_day) if favoured else ():
        if one["customer"] in favoured and one["status"] != "taken_back":
            by_customer[one["customer"]].append(one)
    for customer, mispays in by_customer.items():
        if len(_in_favour(mispays)) >= LEAST_MISPAYS:
            yield from _favoured(window, customer, mispays, money)


def _in_favour(mispays: Sequence[Mispay]) -> list[Mispay]:
    return [one for one in mispays if one["paid"] > one["owed"] and one["status"] != "taken_back"]


def _favoured(
    window: Window, customer: str, mispays: list[Mispay], money: Currency
) -> Iterator[Alert]:
    """Judged over all dealers, and failing that with each dealer."""
    played = window.coups_of([customer])
    for dealer in (None, *sorted({one["dealer"] for one in mispays if one["dealer"]})):
        chosen = [one for one in mispays if dealer in (None, one["dealer"])]
        found = _in_favour(chosen)
        days, ids = {one["gaming_day"] for one in found}, {one["coup"] for one in found}
        if (
            len(found) < LEAST_MISPAYS
            or len(found) < MOSTLY * len(chosen)
            or window.day not in days
        ):
            continue
        coups = len(ids | {coup.id for coup in played if dealer in (None, coup.dealer)})
        if at_least(len(found), coups, ORDINARY_SHARE) < RARER_THAN:
            excess = sum(one["paid"] - one["owed"] for one in found)
            explanation = (
                f"{len(found)} of {len(chosen)} mispays to {customer} since {min(days)} were in "
                f"their favour, by {money.show(excess)} in all, in {coups:,} coups"
                f"{f' with dealer {dealer}' if dealer else ''}."
            )
            time, mispaid = max(one["time"] for one in found), window.history.coups(ids)
            yield Alert(
                "favouring_mispays", time, explanation, mispaid, (customer,), since=min(days)
            )
            return
