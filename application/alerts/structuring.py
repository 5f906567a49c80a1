"""Cash that is arranged so that no gaming day passes the threshold for a cash report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from fractions import Fraction
from typing import NamedTuple

from ...domain.money import Currency
from ...projections.patterns.queries import Payment
from .alert import Alert
from .window import Window

#: A day's cash is just under the threshold from this share of it.
JUST_UNDER = Fraction(4, 5)
LEAST_DAYS = 3
#: Days just under must be this share of the person's days with cash.
USUALLY = Fraction(3, 4)
ONE_NIGHT = timedelta(hours=12)
#: Someone who pays this soon after the cut-off may have waited for it.
JUST_AFTER = timedelta(minutes=15)


class _Finding(NamedTuple):
    payments: list[Payment]
    text: str


def structuring(window: Window, money: Currency, threshold: int) -> Iterator[Alert]:
    """Cash in and cash out are judged apart, as they are reported."""
    for customer, payments in window.payments.items():
        found, sentences = dict[str, Payment](), []
        for is_inward, verb in ((True, "paid in"), (False, "took out")):
            cash = [one for one in payments if one["is_cash"] and one["is_inward"] == is_inward]
            for test in (_just_under, _across_the_cut_off):
                if finding := test(cash, window, money, threshold):
                    found.update((one["transfer"], one) for one in finding.payments)
                    sentences.append(f"{customer} {verb} {finding.text}")
        if found:
            yield _alert(customer, list(found.values()), " ".join(sentences))


def _alert(customer: str, payments: Sequence[Payment], explanation: str) -> Alert:
    places = ((one["table_name"], one["game"]) for one in payments)
    return Alert(
        "structuring",
        max(one["time"] for one in payments),
        explanation,
        coups=(),
        customers=(customer,),
        also_at=frozenset((table, game) for table, game in places if table and game),
        amount=sum(one["amount"] for one in payments),
        since=min(one["gaming_day"] for one in payments),
    )


def _just_under(
    cash: list[Payment], window: Window, money: Currency, threshold: int
) -> _Finding | None:
    totals = Counter[date]()
    for one in cash:
        totals[one["gaming_day"]] += one["amount"]
    near = {
        when: sum_ for when, sum_ in totals.items() if JUST_UNDER * threshold <= sum_ <= threshold
    }
    if window.day not in near or len(near) < LEAST_DAYS or len(near) < USUALLY * len(totals):
        return None
    text = (
        f"{money.show(sum(near.values()))} in cash on {len(near)} days since {min(near)}, at most "
        f"{money.show(max(near.values()))} on each. "
        f"A day is reported above {money.show(threshold)}."
    )
    return _Finding([one for one in cash if one["gaming_day"] in near], text)


def _across_the_cut_off(
    cash: list[Payment], window: Window, money: Currency, threshold: int
) -> _Finding | None:
    """Each payment is judged as things stood then, so later cash does not clear the alert."""
    day = window.day
    before = [one for one in cash if one["gaming_day"] == day - timedelta(days=1)]
    if _total(before) > threshold:
        return None
    after, finding = list[Payment](), None
    for payment in (one for one in cash if one["gaming_day"] == day):
        after.append(payment)
        if _total(after) > threshold:
            break
        earlier = [one for one in before if payment["time"] - one["time"] <= ONE_NIGHT]
        is_above = _total(earlier) + _total(after) > threshold
        if is_above and not _buys_in_again(window, payment, _total(earlier)):
            text = (
                f"{money.show(_total(earlier) + _total(after))} in cash in one night: "
                f"{money.show(_total(earlier))} before the cut-off and {money.show(_total(after))} "
                f"after it. A day is reported above {money.show(threshold)}."
            )
            finding = _Finding(earlier + after, text)
    return finding


def _buys_in_again(window: Window, payment: Payment, earlier: int) -> bool:
    """They played with the cash that they brought earlier, and did not wait for the cut-off."""
    if not payment["is_inward"] or payment["time"] - window.began <= JUST_AFTER:
        return False
    return window.at_risk([payment["customer"]])[window.day - timedelta(days=1)] >= earlier


def _total(payments: list[Payment]) -> int:
    return sum(one["amount"] for one in payments)
