"""Money that comes in and goes out again with little play, in any tender."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from ...domain.money import Currency
from ...projections.patterns.queries import Payment
from ..plurals import counted
from .alert import Alert
from .little_play import LITTLE
from .window import Window

#: The least that counts, in large sums.
LEAST_LARGE_SUMS = 2


class _Passage(NamedTuple):
    since: date
    paid_in: int
    taken_out: int


def pass_through(window: Window, money: Currency, large: int) -> Iterator[Alert]:
    for customer, payments in window.payments.items():
        outward = [one for one in payments if not one["is_inward"]]
        if not outward or outward[-1]["gaming_day"] != window.day:
            continue
        last = outward[-1]
        passages = list(_passages(payments[: payments.index(last) + 1], LEAST_LARGE_SUMS * large))
        names = {customer, *(one["keyed_as"] for one in payments)}
        at_risk = window.at_risk(names) if passages else {}
        for since, paid_in, taken_out in reversed(passages):
            risked = sum(amount for day, amount in at_risk.items() if day >= since)
            if risked < LITTLE * paid_in:
                coups = [coup for coup in window.coups_of(names) if coup.day >= since]
                when = f"on {since}" if since == window.day else f"from {since} to {window.day}"
                explanation = (
                    f"{customer} paid in {money.show(paid_in)} and took out "
                    f"{money.show(taken_out)} {when}, and put "
                    f"{money.show(risked)} at risk in "
                    f"{counted(len(coups), 'recorded coup')} ({100 * risked // paid_in}% of it)."
                )
                yield Alert(
                    "pass_through",
                    last["time"],
                    explanation,
                    coups,
                    (customer,),
                    amount=taken_out,
                    since=since,
                    guests=tuple(sorted(names - {customer})),
                )
                break


def _passages(payments: list[Payment], least: int) -> Iterator[_Passage]:
    """From each payment in, latest first: what came in, if half of it has gone out since."""
    paid_in = taken_out = 0
    day, is_days_cash = payments[-1]["gaming_day"], True
    for one in reversed(payments):
        if not one["is_inward"]:
            taken_out += one["amount"]
        elif _stays_with_the_venue(one):
            paid_in += one["amount"]
            # One day's cash alone is judged by little_play.
            is_days_cash = is_days_cash and one["is_cash"] and one["gaming_day"] == day
            if paid_in >= least and 2 * taken_out >= paid_in and not is_days_cash:
                yield _Passage(one["gaming_day"], paid_in, taken_out)


def _stays_with_the_venue(payment: Payment) -> bool:
    """Chips bought for cash may be played where no bets are tracked, and a repayment is spent."""
    return payment["kind"] == "deposit" or (
        payment["kind"] == "chip_sale" and not payment["is_cash"]
    )
