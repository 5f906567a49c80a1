"""Time never runs backwards in a stream, nor the gaming day in the log."""

import secrets
from datetime import UTC, date, datetime, time, timedelta

import pytest

from croupier.application import commands as c
from support.house import Clock, House


@pytest.fixture(scope="module")
def database_url(new_database):
    return new_database()


@pytest.fixture
def house(database_url, home):
    with House(database_url, home, name=f"v{secrets.token_hex(4)}") as house:
        yield house


def deposit(customer):
    return c.Deposit(customer=customer, amount="1", tender="cash", reference="r")


def days_of_coups(house):
    house.context.follower.catch_up()
    return [str(day) for (day,) in house.sql("SELECT gaming_day FROM coups ORDER BY first_event")]


def test_each_coup_of_the_25_hour_night_in_paris_is_in_one_gaming_day(house):
    house.open_table()
    house.new_shoe()
    for moment in (
        "24T05:59:59+02:00",
        "24T06:00:00+02:00",
        "25T02:30:00+02:00",
        "25T02:30:00+01:00",
        "25T05:59:59+01:00",
        "25T06:00:00+01:00",
    ):
        house.clock.set(f"2026-10-{moment}")
        house.deal()

    assert days_of_coups(house) == ["2026-10-23", *["2026-10-24"] * 4, "2026-10-25"]
    both = house.context.calendar.instants_in(date(2026, 10, 24), time(2, 30))
    assert [house.context.local(moment)[11:] for moment in both] == [
        "02:30:00+02:00",
        "02:30:00+01:00",
    ]


def test_at_half_past_five_in_los_angeles_the_day_is_the_local_one(database_url, home):
    start = datetime.fromisoformat("2026-07-10T17:30:00-07:00")
    venue = {"time_zone": "America/Los_Angeles", "cutoff": "00:00", "start": start}
    with House(database_url, home, name="west", **venue) as house:
        latest = house.events(f"account:{house.customer()}")[-1]
        assert (latest.time.date(), latest.day) == (date(2026, 7, 11), date(2026, 7, 10))
        assert house.context.follower.catch_up().open_day == date(2026, 7, 10)


def test_a_coup_belongs_to_the_day_on_which_its_bets_closed(house):
    house.open_table()
    house.new_shoe()
    house.bet(house.seat(), "banker", "10.00")
    house.clock.advance(days=1)
    house.dealer.do(c.CloseBets(coup="T1-1-1"))
    house.clock.advance(days=1)
    house.deal()
    assert days_of_coups(house) == ["2026-03-15"]


def test_a_clock_set_back_turns_back_neither_a_stream_nor_the_day(house):
    early = house.customer()
    house.clock.advance(days=2)
    late = house.customer()
    house.clock.advance(days=-5)
    for customer in (early, late):
        house.cashier.do(deposit(customer))

    for customer in (early, late):
        before, after = house.events(f"account:{customer}")[-2:]
        assert (after.time, after.day) == (before.time, date(2026, 3, 16))


def test_a_command_that_misses_its_day_is_stamped_again(house):
    customer = house.customer()
    house.clock.set("2026-03-15T05:59:59+01:00")
    ahead = Clock(house.clock.now.astimezone(UTC) + timedelta(seconds=2))
    with house.reopen(clock=ahead) as other:
        other.sign_in(house.tokens["cashier"]).do(c.OpenAccount(full_name="Simulated"))

    house.cashier.do(deposit(customer))

    assert house.events(f"account:{customer}")[-1].day == date(2026, 3, 15)
    days = house.sql("SELECT gaming_day FROM records ORDER BY event")
    assert days == sorted(days)
