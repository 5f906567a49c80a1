"""Structuring and money that passes through, each beside an honest twin."""

from datetime import date, timedelta

from croupier.application import commands as c
from croupier.application.alerts.lookup import find_alert
from support import credit, guests
from support.alerts import alerts, cage, naturals, physical


def of_kind(house, kind, **filters):
    return [alert for alert in alerts(house, **filters) if alert["kind"] == kind]


def at(house, minutes):
    """Set the clock so many minutes after the cut-off that ends 2026-03-15."""
    start = house.context.calendar.start_of(date(2026, 3, 16))
    house.clock.set((start + timedelta(minutes=minutes)).isoformat())


def test_cash_just_under_the_threshold_day_after_day_is_structuring(house):
    careful, reported, wired = (house.customer(deposit=None) for _ in range(3))
    moved = []
    for _ in range(10):
        moved.append(cage(house, c.Deposit, careful, "9900.00")["transfer"])
        cage(house, c.Deposit, reported, "10000.01")
        cage(house, c.Deposit, wired, "9900.00", "wire")
        house.clock.advance(days=1)

    found = [find_alert(house.context, row["alert"]) for row in of_kind(house, "structuring")]

    assert {one.alert.pattern for one in found} == {f"structuring-{careful}"}
    assert [one.alert.size for one in found] == [9900_00 * days for days in range(3, 11)]
    assert "99,000.00 in cash on 10 days" in found[-1].alert.explanation
    assert [transfer["transfer"] for transfer in found[-1].transfers] == moved


def test_a_day_counts_for_thirty_days_and_not_once_it_is_reversed(house):
    inside, outside, miskeyed = (house.customer(deposit=None) for _ in range(3))
    for wait, customers in (
        (0, [outside]),
        (1, [inside]),
        (1, [inside, outside, miskeyed]),
        (1, [miskeyed]),
    ):
        house.clock.advance(days=wait)
        for customer in customers:
            last = cage(house, c.Deposit, customer, "9900.00")["transfer"]
    house.clock.advance(days=27)
    for customer in (inside, outside, miskeyed):
        cage(house, c.Deposit, customer, "9900.00")
    assert {row["customer"] for row in of_kind(house, "structuring")} == {inside, miskeyed}

    guests.corrected(house, c.RequestReversal, transfer=last)

    assert [row["customer"] for row in of_kind(house, "structuring")] == [inside]


def test_one_nights_cash_split_by_the_cut_off_is_structuring(house):
    split, reported, exact, next_evening = (house.customer(deposit=None) for _ in range(4))
    for minutes, amount in ((-470, "4000.00"), (-270, "3500.00")):
        at(house, minutes)
        for customer in (split, reported, exact, next_evening):
            cage(house, c.Deposit, customer, amount)
    at(house, -5)
    cage(house, c.Deposit, reported, "2600.00")
    at(house, 5)
    for customer, amount in ((split, "2600.00"), (reported, "100.00"), (exact, "2500.00")):
        cage(house, c.Deposit, customer, amount)
    at(house, 14 * 60)
    cage(house, c.Deposit, next_evening, "2600.00")

    [alert] = of_kind(house, "structuring")

    assert (alert["customer"], alert["gaming_day"]) == (split, "2026-03-16")
    assert "10,100.00 in cash in one night: 7,500.00 before the cut-off" in alert["explanation"]


def test_buying_in_again_after_play_is_structuring_only_just_after_the_cut_off(house):
    at(house, -120)
    house.open_table(maximum="10000.00")
    house.new_shoe()
    waited, played_on, never_played = (house.customer(deposit=None) for _ in range(3))
    for customer in (waited, played_on, never_played):
        cage(house, c.Deposit, customer, "7500.00")
    for customer in (waited, played_on):
        house.seat(customer=customer, stack="7500.00")
        house.bet(customer, "player", "7500.00")
    house.deal()
    at(house, 5)
    cage(house, c.Deposit, waited, "2600.00")
    at(house, 40)
    for customer in (played_on, never_played):
        cage(house, c.Deposit, customer, "2600.00")

    assert [alert["customer"] for alert in of_kind(house, "structuring")] == [waited, never_played]


def test_cash_at_a_table_as_a_guest_and_on_a_marker_counts_once_they_are_identified(house):
    physical(house)
    customer = credit.borrower(house, line="5000.00")
    marker = credit.issue(house, customer, "3500.00")["marker"]
    at(house, -300)
    guest = guests.guest(house, cash="4000.00")
    credit.repay(house, customer, marker, "3500.00")
    at(house, 5)
    cage(house, c.Deposit, customer, "2600.00")
    assert of_kind(house, "structuring") == []

    guests.identify(house, guest, customer)

    [alert] = of_kind(house, "structuring", table="T1", customer=customer)
    kinds = [one["kind"] for one in find_alert(house.context, alert["alert"]).transfers]
    assert kinds == ["cash_drop", "marker_payment", "deposit"]


def test_chips_redeemed_just_under_the_threshold_are_structuring(house):
    customer = house.customer(deposit=None)
    for _ in range(3):
        guests.at_cage(house, c.RedeemChips, customer, "9500.00")
        house.clock.advance(days=1)

    [alert] = alerts(house)

    assert f"{customer} took out 28,500.00 in cash on 3 days" in alert["explanation"]


def test_a_wire_taken_out_by_cheque_with_no_play_passes_through(house):
    physical(house, maximum="50000.00")
    idle, player, saver = (house.customer(deposit="250000.00") for _ in range(3))
    house.seat(stack="100000.00", customer=player)
    naturals(house, "PB", [(player, "player", "25000.00")])
    house.dealer.do(c.Stand(table="T1", customer=player))
    house.clock.advance(days=1)
    for customer, amount in ((idle, "250000.00"), (player, "250000.00"), (saver, "20000.00")):
        cage(house, c.Withdraw, customer, amount, "cheque")

    [alert] = alerts(house)

    assert alert["alert"] == f"20260315-pass_through-{idle}"
    assert "paid in 250,000.00 and took out 250,000.00" in alert["explanation"]
    kinds = [one["kind"] for one in find_alert(house.context, alert["alert"]).transfers]
    assert kinds == ["deposit", "withdrawal"]
