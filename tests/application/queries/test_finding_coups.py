from datetime import datetime

import pytest

from croupier.application import BadInput, NotFound
from croupier.application import commands as c
from croupier.application.queries.filters import read_instant
from support.house import House

#: The clocks of Paris go back at 03:00 on 25 October 2026.
PLAYED = {
    "T1-1-1": "2026-10-23T23:41:00+02:00",
    "T1-1-2": "2026-10-24T23:36:00+02:00",
    "T2-1-1": "2026-10-24T23:40:00+02:00",
    "T1-1-3": "2026-10-25T02:30:00+02:00",
    "T1-1-4": "2026-10-25T02:30:00+01:00",
    "T1-1-5": "2026-10-25T05:58:00+01:00",
    "T1-1-6": "2026-10-25T06:01:00+01:00",
}


@pytest.fixture(scope="module")
def night(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        for table in ("T1", "T2"):
            house.open_table(table)
            house.new_shoe(table)
            house.seat(table)
        for number, (coup, time) in enumerate(PLAYED.items()):
            house.clock.set(time)
            table = coup[:2]
            house.bet(f"C{table[1]}", "player", f"{10 + number}.37", table)
            house.deal(table)
        yield house


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({}, list(PLAYED)),
        ({"table": "t1", "at": "23:40"}, ["T1-1-1", "T1-1-2"]),
        ({"table": "T1", "at": "23:40", "margin": 2}, ["T1-1-1"]),
        ({"at": "2026-10-24 23:40"}, ["T1-1-2", "T2-1-1"]),
        ({"at": "02:30", "day": "2026-10-24"}, ["T1-1-3", "T1-1-4"]),
        ({"at": "2026-10-25T02:30+01:00"}, ["T1-1-4"]),
        ({"at": "05:59", "day": "2026-10-24"}, ["T1-1-5", "T1-1-6"]),
        ({"day": "2026-10-24"}, ["T1-1-2", "T2-1-1", "T1-1-3", "T1-1-4", "T1-1-5"]),
        ({"since": "2026-10-25"}, ["T1-1-6"]),
        ({"customer": "C2"}, ["T2-1-1"]),
        ({"dealer": "S3"}, []),
        ({"dealer": "S2", "amount": "13.37"}, ["T1-1-3"]),
        ({"newest_first": True, "limit": 2}, ["T1-1-6", "T1-1-5"]),
    ],
)
def test_a_complaint_finds_its_coups(night, filters, found):
    assert [record["coup"] for record in night.casino.coups(**filters)] == found


def test_a_cursor_goes_on_from_the_last_coup_seen(night):
    first = list(night.casino.coups(limit=3))
    rest = night.casino.coups(cursor=first[-1]["event"])
    assert [record["coup"] for record in (*first, *rest)] == list(PLAYED)


@pytest.mark.parametrize(
    "filters",
    [{"at": "late"}, {"at": "25:00"}, {"day": "yesterday"}, {"table": "T 1"}, {"colour": "red"}],
)
def test_a_bad_filter_is_named(night, filters):
    with pytest.raises(BadInput):
        night.casino.coups(**filters)


def test_a_table_and_its_bank_can_be_seen_as_they_were(night):
    before_play = datetime.fromisoformat("2026-10-23T12:00:00+02:00")
    then = night.casino.table("T1", at=before_play)

    assert (then["coup"], then["customers"][0]["stack"]) == ("T1-1-1", "1000.00")
    assert night.casino.table("T1", version=then["version"]) == then
    assert night.casino.bank("T1", at=before_play)["balance"] == "100000.00"
    assert night.casino.bank("T1")["balance"] == night.casino.table("T1")["bank"]["balance"]
    with pytest.raises(NotFound, match="unknown_version"):
        night.casino.table("T1", version=10**6)


def test_a_repeated_time_offers_both_instants(night):
    with pytest.raises(BadInput, match=r"02:30:00\+02:00 or .*02:30:00\+01:00"):
        read_instant("2026-10-25 02:30", night.context.calendar)


def test_a_coup_belongs_to_the_day_on_which_its_bets_closed(house):
    house.open_table()
    house.new_shoe()
    customer = house.seat()
    house.clock.set("2026-03-15T05:59:58+01:00")
    coup = house.bet(customer, "player", "10")["coup"]
    house.clock.advance(seconds=5)
    house.dealer.do(c.Deal(coup=coup))

    assert list(house.casino.coups(day="2026-03-14")) == []
    assert [record["gaming_day"] for record in house.casino.coups(day="2026-03-15")] == [
        "2026-03-15"
    ]
