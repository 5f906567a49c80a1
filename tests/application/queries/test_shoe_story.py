import json

import pytest

from croupier.application import Denied, NotFound
from croupier.application import commands as c
from support.cli import croupier
from support.tamper import rewrite

PLAYER_WINS, BANKER_WINS, TIE = "9h 2c Kd 3s", "8h 9c Kd Ks", "9h 9c Kd Ks"
WHY = {"reason": "Simulated error"}


def approve(house, request):
    house.compliance.do(c.Approve(correction=house.supervisor.do(request)["correction"]))


def test_the_roads_show_coups_as_corrected_and_leave_out_the_void_and_the_open(house):
    house.open_table(shoe="physical", burn=False)
    house.new_shoe()
    customer = house.seat()
    for cards in (TIE, BANKER_WINS, BANKER_WINS, PLAYER_WINS):
        house.bet(customer, "player", "10")
        house.deal(cards=cards)
    approve(house, c.RequestResettlement(coup="T1-1-2", position=8, card="5s", **WHY))
    approve(house, c.RequestVoid(coup="T1-1-3", **WHY))
    house.supervisor.do(c.VoidCoup(coup=house.bet(customer, "tie", "10")["coup"], **WHY))
    house.bet(customer, "tie", "10")

    shoe = house.auditor.shoe("t1-1")

    assert shoe["roads"]["player"]["big_road"] == [
        {"column": 1, "row": 1, "coup": "T1-1-2", "mark": "player", "ties": ["T1-1-1"]},
        {"column": 1, "row": 2, "coup": "T1-1-4", "mark": "player", "ties": []},
    ]
    statuses = " ".join(coup["status"] for coup in shoe["coups"])
    assert statuses == "settled corrected corrected settled void open"
    assert shoe["shuffle"]["status"] == "physical"
    assert json.loads(json.dumps(shoe)) == shoe


def test_a_live_shoe_gives_only_its_commitment_and_a_retired_one_is_proved(house):
    house.open_table(preset="full")
    house.new_shoe()
    house.bet(house.seat(), "banker", "10")
    house.dealer.do(c.Deal(coup="T1-1-1"))

    live = house.casino.shoe("T1-1")
    given = {name: value for name, value in live["shuffle"].items() if value}
    assert given == {"status": "live", "commitment": house.casino.table("T1")["commitment"]}
    assert (live["coups"][0]["cards"], live["roads"]) == ([], {})

    house.supervisor.do(c.CloseTable(table="T1"))
    shoe = house.casino.shoe("T1-1")
    proof, dealt_and_one_burn = shoe["shuffle"], len(shoe["coups"][0]["cards"]) + 1
    assert (proof["status"], proof["cut"], proof["cards"]) == ("proved", 20, dealt_and_one_burn)
    assert proof["seed"] in croupier(house.environment(), "shoe", "show", "T1-1").out


def test_a_card_that_the_seed_does_not_give_is_named(house):
    house.open_table()
    house.new_shoe()
    first = house.casino.replay(house.deal())["cards"][0]
    house.supervisor.do(c.CloseTable(table="T1"))
    rewrite(house, "table.card_dealt", card="As" if first["card"] != "As" else "2s")

    told = croupier(house.environment(), "shoe", "show", "T1-1", "--format", "json", expect=1)

    assert told.json["shuffle"]["status"] == "wrong"
    assert told.json["shuffle"]["fault"].startswith(f"position {first['position']} is recorded")


def test_only_overseers_read_a_shoe_and_an_unknown_one_is_named(house):
    for name in ("T1-1", "T1", "T1-0", "T1-" + "9" * 30, "\0"):
        with pytest.raises(NotFound, match="unknown_shoe"):
            house.casino.shoe(name)
    with pytest.raises(Denied):
        house.dealer.shoe("T1-1")
