"""Alerts that are quick to raise, and the officers who review them."""

from croupier.application import commands as c
from croupier.application.casework.review_views import review_queue


def cash_and_leave(house, customer=None, amount="6000.00"):
    """Raises `little_play` on the house's gaming day, and returns the customer."""
    customer = customer or house.customer(deposit=None)
    for move, tender in (c.Deposit, "cash"), (c.Withdraw, "cheque"):
        house.cashier.do(
            move(customer=customer, amount=amount, tender=tender, reference=house.slip())
        )
    return customer


def pass_days(house, days):
    """A day is over only once a later one has an event."""
    house.clock.advance(days=days)
    house.customer(deposit="1.00")


def second_officer(house):
    return house.casino.casework(house.hire("compliance"))


def waiting(officer):
    """The queue's `little_play` patterns, each as its state and the ids of its alerts."""
    return [
        (entry["state"], *(one["alert"] for one in entry["alerts"]))
        for entry in review_queue(officer)
        if entry["kind"] == "little_play"
    ]
