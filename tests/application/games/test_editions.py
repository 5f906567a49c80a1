"""A second edition of punto banco arrives at a venue that has played the first."""

import pytest

from croupier.application import DamagedLog
from croupier.application import commands as c
from croupier.domain import registry
from croupier.domain.games.punto_banco.game import PuntoBanco
from croupier.domain.table.game import Outcome
from support.games import registered

#: In the order dealt.
TIE, PLAYER_WINS = "8h 8d Kh Qh", "9h 8d Kh Qh"


class TiesLose(PuntoBanco):
    """A tie takes the bets on Player and Banker, where the first edition returns them."""

    edition = 2

    def outcomes(self, rules, hands, spot, stake):
        if spot in ("player", "banker") and self.results(hands)["player"] == "tie":
            return iter([Outcome(stake, -stake)])
        return super().outcomes(rules, hands, spot, stake)


@pytest.fixture
def table(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.punter = house.seat()
    return house


def play(house, cards):
    house.bet(house.punter, "player", "10.00")
    return house.deal(cards=cards)


def net(house, coup):
    story = house.casino.replay(coup)
    assert story["same_result"] is True
    return (story["corrections"] or [story])[-1]["wagers"][0]["net"]


def change_rules(house):
    house.supervisor.do(c.RetireShoe(table="T1", reason="New rules"))
    house.supervisor.do(c.ChangeRules(table="T1"))
    house.new_shoe()


def reopen(house):
    house.supervisor.do(c.CloseTable(table="T1"))
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    house.seat(customer=house.punter)


@pytest.mark.parametrize("move_on", [change_rules, reopen])
def test_a_table_keeps_its_edition_until_its_rules_change_or_it_reopens(table, move_on):
    before = play(table, TIE)
    with registered(TiesLose()):
        kept = play(table, TIE)
        move_on(table)
        after = play(table, TIE)

        assert table.casino.table("T1")["rules"]["edition"] == 2
        assert [net(table, coup) for coup in (before, kept, after)] == ["0.00", "0.00", "-10.00"]
        assert table.casino.verify()["findings"] == []


def test_a_coup_is_corrected_under_its_own_edition(table):
    old = play(table, PLAYER_WINS)
    with registered(TiesLose()):
        change_rules(table)
        new = play(table, PLAYER_WINS)
        second = table.casino.sign_in(table.hire("supervisor"))
        for coup in (old, new):
            first = table.casino.replay(coup)["cards"][0]["position"]
            misread = c.RequestResettlement(coup=coup, position=first, card="8h", reason="Misread")
            second.do(c.Approve(correction=table.supervisor.do(misread)["correction"]))

        assert (net(table, old), net(table, new)) == ("0.00", "-10.00")
        assert table.casino.verify()["findings"] == []


def test_a_release_without_the_edition_stops_at_it(table):
    with registered(TiesLose()):
        change_rules(table)
        new = play(table, TIE)
        table.casino.replay(new)

    with pytest.raises(DamagedLog, match=r"newer_event.*edition"):
        table.casino.replay(new)


@pytest.mark.parametrize(
    ("declared", "saying"),
    [
        ({}, "next edition of punto_banco is 2"),
        ({"edition": 3}, "is 2, not 3"),
        ({"edition": 2, "state": object}, "one state class"),
        ({"name": "faro"}, "must name it as its game"),
    ],
)
def test_a_game_that_is_declared_wrongly_is_not_registered(declared, saying):
    with pytest.raises(ValueError, match=saying):
        registry.register(type("Wrong", (PuntoBanco,), declared)())


def test_a_later_edition_does_not_inherit_the_odds_of_the_first():
    class Later(PuntoBanco):
        edition = 2

    rules = next(iter(PuntoBanco.presets.values()))
    assert PuntoBanco().odds(rules) is not None
    assert Later().odds(rules) is None
