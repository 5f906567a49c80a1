"""A table runs unattended. The clock is the test's, so nothing here waits."""

import pytest

from croupier.application import Session
from croupier.application import commands as c
from croupier.application.auth.tokens import THE_SYSTEM
from croupier.application.writing.timers import Timekeeper


class Service:
    """The timekeeping of one service process."""

    def __init__(self, house, casino=None):
        casino = casino or house.casino
        self.house = house
        self.keeper = Timekeeper(casino.context, Session(casino.context, casino.writer, THE_SYSTEM))

    def after(self, seconds):
        self.keeper.look_at(["T1"])
        self.house.clock.advance(seconds=seconds)
        self.keeper.act()
        return self.house.casino.table("T1")

    def run(self, rounds=15):
        return [self.after(60) for _ in range(rounds)][-1]


def timed(house, **table):
    house.open_table(**table)
    house.supervisor.do(c.SetTimers(table="T1", betting=20, decision=10))
    house.seat(), house.seat()
    return Service(house)


def test_betting_closes_in_time_from_the_first_stake_however_many_follow(house):
    service = timed(house)
    assert service.run()["coup"] == "T1-1-1"

    house.bet("C1", "banker", "10.00")
    assert service.after(15)["phase"] == "betting"
    house.bet("C2", "player", "10.00")
    assert service.after(4)["phase"] == "betting"

    assert service.after(2)["coup"] == "T1-1-2"
    assert house.casino.replay("T1-1-1")["same_result"]


def test_timers_go_on_after_a_restart_and_two_services_act_once(house):
    timed(house).run(2)
    house.bet("C1", "banker", "10.00")
    with house.reopen() as one, house.reopen() as other:
        first, second = Service(house, one), Service(house, other)
        second.keeper.look_at(["T1"])
        assert first.after(21)["coup"] == "T1-1-2"
        house.bet("C1", "banker", "10.00")
        second.keeper.act()
    assert house.casino.table("T1")["phase"] == "betting"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "spot"),
    [
        ({"preset": "full"}, "player"),
        ({"game": "chemin_de_fer"}, "punter"),
        ({"game": "banque"}, "right"),
    ],
)
def test_each_game_is_played_out_for_customers_who_never_answer(house, table, spot):
    service, punter = timed(house, **table), "C1"
    while (turn := (view := service.after(11))["turn"])["action"] != "bet":
        if turn["action"] == "take_bank":
            house.dealer.do(c.TakeBank(table="T1", customer=turn["customer"], amount="200.00"))
        elif turn["action"] == "bid" and not view["bids"]:
            house.dealer.do(c.Bid(table="T1", customer="C2", amount="200.00"))
    if view["bank"]["banker"] == punter:
        punter = "C2"
    house.bet(punter, spot, "10.00")

    service.run()

    assert house.casino.replay("T1-1-1")["status"] == "settled"
    assert house.casino.verify()["ok"]


@pytest.mark.parametrize("game", ["chemin_de_fer", "banque"])
def test_a_bank_that_nobody_wants_rests_until_the_company_changes(house, game):
    service = timed(house, game=game)
    rested = service.run()["version"]
    assert service.run(5)["version"] == rested
    house.seat()
    assert service.after(60)["turn"]["action"] in ("take_bank", "bid")


def test_nothing_is_done_once_the_timers_are_off(house):
    service = timed(house)
    service.run(2)
    house.bet("C1", "banker", "10.00")
    service.after(1)
    house.supervisor.do(c.SetTimers(table="T1", off=True))
    house.clock.advance(minutes=5)
    service.keeper.act()
    assert service.run(2)["phase"] == "betting"
