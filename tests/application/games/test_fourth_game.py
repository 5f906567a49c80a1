"""A game that exists only in the tests goes through the real library."""

from decimal import Decimal

import pytest
from pydantic import TypeAdapter

from croupier.application import BadInput, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence import check, export
from croupier.application.reports.catalogue import REPORTS
from croupier.domain.cards import points
from croupier.domain.table.state import Table
from support.games import registered
from support.high_card import HighCard, HighCardState
from support.house import House
from support.tamper import rewrite


@pytest.fixture
def house(database_url, home):
    with registered(HighCard()), House(database_url, home) as house:
        opening = c.OpenTable(table="T1", game="high_card", opener="1000.00", rules={"pays": 2})
        house.supervisor.do(opening)
        house.supervisor.do(c.Assign(table="T1", post="dealer", staff=house.dealer.name))
        house.new_shoe()
        yield house


def play(house, customer):
    house.bet(customer, "challenger", "10.00")
    return house.deal()


def test_it_plays_a_whole_shoe_and_replays_verifies_and_reports(house):
    customer, coups, won = house.seat(), [], 0
    while house.coup():
        coups.append(play(house, customer))
    for coup in coups:
        story = house.casino.replay(coup)
        challenger, banker = (points(dealt["card"]) for dealt in story["cards"])
        net = 20 if challenger > banker else -10 if challenger < banker else 0
        assert Decimal(story["wagers"][0]["net"]) == net
        assert (story["same_result"], story["shuffle"]) == (True, "proved")
        assert "The dealer announced the largest stake." in [s["text"] for s in story["steps"]]
        won += net

    assert len(coups) == 21
    assert Decimal(house.stack(customer)) == 1000 + won
    house.supervisor.do(c.CloseTable(table="T1"))
    assert house.casino.verify()["findings"] == []
    assert [row["coup"] for row in house.casino.coups(game="high_card")] == coups
    reports = {name: list(house.casino.report(name)) for name in REPORTS}
    (result,) = reports["tables"]
    assert (result["game"], Decimal(result["win"])) == ("high_card", -won)
    check.check_pack(export.export(house.context, coups[0]), house.casino.public_key())


def test_verify_decides_its_own_events_again(house):
    play(house, house.seat())
    rewrite(house, "table.largest_stake_noted", stake=1)

    assert "against_rules" in [found["code"] for found in house.casino.verify()["findings"]]


def test_the_shared_checks_hold_at_its_table(house):
    customer = house.seat()

    with pytest.raises(Refusal, match="spot_not_offered"):
        house.bet(customer, "player", "10.00")
    with pytest.raises(Refusal, match="bank_cannot_cover"):
        house.bet(customer, "challenger", "500.01")


def test_its_state_survives_a_snapshot(house):
    house.bet(house.seat(), "challenger", "10.00")
    house.dealer.do(c.CloseBets(coup=house.coup()))
    table, adapter = house.context.aggregates.load(Table, "T1"), TypeAdapter(Table)

    assert table.game_state == HighCardState(game="high_card", banked=True, largest=1000)
    assert adapter.validate_json(adapter.dump_json(table)) == table


def test_its_name_and_spot_are_unknown_until_it_is_registered():
    with pytest.raises(BadInput, match="'chemin_de_fer' or 'banque'"):
        c.OpenTable(table="T1", game="high_card")
    with pytest.raises(BadInput, match="spot"):
        c.PlaceBet(coup="T1-1-1", customer="C1", spot="challenger", amount="1")
