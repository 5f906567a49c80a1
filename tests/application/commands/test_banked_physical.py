"""Physical shoes in chemin de fer and banque, through a whole venue."""

import random
from contextlib import suppress

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.application.proof.evidence.export import export
from croupier.application.simulation.banked_crowd import BankedCrowd
from croupier.application.writing.timers import Timekeeper
from croupier.domain.cards import DECK
from support.audited import exceptions
from support.cli import croupier
from support.felt import refused
from support.misread import WHY, correct, resettle
from support.physical_banked import all_stand, deal_down, open_physical
from support.tamper import rewrite


def changes(answer):
    return {change["party"]: change["amount"] for change in answer["changes"]}


def assert_sound(house, *coups):
    assert house.casino.verify()["findings"] == []
    for coup in coups:
        assert house.casino.replay(coup)["same_result"] is True
        assert check_pack(export(house.context, coup), house.casino.public_key())["ok"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "cards", "position", "banker", "cagnotte"),
    [
        ("chemin_de_fer", "Kh Kd 7c 6s", 4, "195.00", "5.00"),
        ("banque", "Kh Qh Kd 7c 6h 6s", 6, "198.00", "2.00"),
    ],
)
def test_a_miskeyed_card_is_resettled_with_its_cagnotte_and_undone(
    house, game, cards, position, banker, cagnotte
):
    open_physical(house, game)
    coup = all_stand(house, cards)

    asked = house.supervisor.do(resettle(position, "8s"))
    assert changes(asked) == {"C2": "-200.00", "C1": banker, "house:cagnotte": cagnotte}
    preview = house.casino.correction(asked["correction"])
    assert "Banker had a natural that was not shown" in str(preview)
    house.compliance.do(c.Approve(correction=asked["correction"], debt="200.00"))
    assert house.casino.account("C1")["balance"] == banker
    assert house.casino.shoe("T1-1")["coups"][0]["totals"]["banker"] == 8
    assert_sound(house, coup)

    correct(house, c.RequestUndo(correction=asked["correction"], **WHY))
    assert house.casino.shoe("T1-1")["coups"][0]["totals"]["banker"] == 6
    assert house.casino.account("C2")["debt"] == "0.00"
    assert_sound(house, coup)


def test_a_face_with_which_the_coup_could_not_stand_is_not_resettled(house):
    open_physical(house, forbidden_draw="void")
    coup = deal_down(house)
    house.dealer.do(c.TurnHand(coup=coup, hand="banker", first="Kd", second="9s"))
    house.dealer.do(c.TurnHand(coup=coup, hand="punter", first="Kh", second="2s"))
    house.dealer.do(c.Settle(coup=coup))
    with refused("decision_needed", "Punter"):
        house.supervisor.do(resettle(4, "4s"))

    second = all_stand(house, "Kh Kd 6c 7s")
    with refused("forbidden_draw", "Punter was played against the rules"):
        house.supervisor.do(c.RequestResettlement(coup=second, position=7, card="2c", **WHY))


@pytest.mark.slow
@pytest.mark.parametrize(("ruling", "said"), [("stands", "stands as"), ("void", "is void")])
def test_forbidden_play_is_in_the_replay_and_the_days_exceptions(house, ruling, said):
    open_physical(house, forbidden_draw=ruling)
    coup = all_stand(house, "Kh Kd 3c 7s")

    [step] = [s for s in house.casino.replay(coup)["steps"] if s["name"] == "table.rule_breached"]
    assert "Punter (C2) stood on 3" in step["text"]
    assert said in step["because"][0]
    house.clock.advance(days=1)
    house.casino.end_days()
    flagged = exceptions(house, "2026-03-14")
    assert f"forbidden_draw.{coup}" in str(flagged)
    assert house.casino.verify(day="2026-03-14")["findings"] == []
    assert_sound(house, coup)


def test_a_void_with_unknown_faces_leaves_it_and_the_next_coup_provable(house):
    open_physical(house)
    void = deal_down(house)
    with refused("wrong_kind_of_shoe"):
        house.as_customer("C2").look("T1")
    house.dealer.do(c.TurnHand(coup=void, hand="punter", first="Kh", second="2s"))
    house.supervisor.do(c.VoidCoup(coup=void, **WHY))
    following = all_stand(house, "Kh Kd 6c 7s")

    shoe = house.casino.shoe("T1-1")
    assert [len(coup["cards"]) for coup in shoe["coups"]] == [2, 4]
    assert shoe["shuffle"]["status"] == "physical"
    assert_sound(house, void, following)


def test_timers_close_the_bets_but_never_deal_or_decide(house):
    open_physical(house)
    house.supervisor.do(c.SetTimers(table="T1", betting=5, decision=5))
    keeper = Timekeeper(house.context, house.casino.system)

    def after_waiting():
        keeper.look_at(["T1"])
        house.clock.advance(seconds=60)
        keeper.act()
        return house.casino.table("T1")["turn"]["action"]

    coup = house.bet("C2", "punter", "10.00")["coup"]
    assert [after_waiting(), after_waiting()] == ["deal_down", "deal_down"]
    house.dealer.do(c.DealDown(coup=coup))
    assert after_waiting() == "draw"


def test_a_shoe_in_factory_order_and_one_that_repeats_it_raise_alerts(house):
    open_physical(house, "banque")
    for start in range(0, 24, 6):
        all_stand(house, " ".join(DECK[start : start + 6]), stake="1.00")
    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
    house.dealer.do(c.Bid(table="T1", customer="C1", amount="200.00"))
    house.dealer.do(c.CloseAuction(table="T1"))
    house.new_shoe()
    # The same cards, picked up hand by hand from the banker's to the right's.
    picked_up = [DECK[start + at] for start in range(0, 24, 6) for at in (2, 5, 1, 4, 0, 3)]
    for start in range(0, 24, 6):
        all_stand(house, " ".join(picked_up[start : start + 6]), stake="1.00")

    kinds = {alert["kind"] for alert in house.compliance.report("alerts")}
    assert {"factory_order", "repeated_run"} <= kinds


@pytest.mark.slow
@pytest.mark.parametrize("game", ["chemin_de_fer", "banque"])
def test_the_simulated_crowd_plays_a_physical_shoe_to_its_cut_card(house, game):
    house.open_table(game=game, preset="casino", shoe="physical", decks=1)
    for _ in range(3):
        house.seat(customer=house.customer("90000.00"))
    crowd, ended = BankedCrowd(random.Random(3), look=None), []

    for _ in range(300):
        view = house.casino.table("T1")
        is_last = view["shoe"] and view["shoe"]["remaining"] <= view["rules"]["cut_card"]
        for command in crowd.moves(view):
            with suppress(Refusal):
                ended += filter(None, [house.dealer.do(command).get("ended")])
        if is_last and view["turn"]["action"] == "settle":
            break

    assert house.casino.shoe(ended[-1]["coup"].rpartition("-")[0])["cause"] == "dealt_out"
    assert sum(one["status"] == "settled" for one in ended) >= 5
    assert_sound(house, ended[-1]["coup"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "forged"),
    [
        ("table.rule_breached", {"ruling": "void"}),
        ("table.hand_turned", {"cards": ["Kh", "6c"]}),
        ("table.face_down_deal_reported", {"cards": 3}),
    ],
)
def test_verify_finds_a_forged_event_of_a_physical_coup(house, topic, forged):
    open_physical(house)
    all_stand(house, "Kh Kd 3c 7s")
    rewrite(house, topic, **forged)
    assert "against_rules" in {finding["code"] for finding in house.casino.verify()["findings"]}


def test_a_dealer_turns_a_hand_on_the_command_line(house):
    open_physical(house)
    coup, dealer = deal_down(house), house.environment("dealer")
    cards = ("--hand", "banker", "--first", "Kd", "--second", "9s")
    croupier(dealer, "coup", "turn-hand", coup, *cards)
    assert [dealt["card"] for dealt in house.casino.table("T1")["cards"]] == [
        None,
        "Kd",
        None,
        "9s",
    ]


def test_a_terminal_is_told_which_steps_it_may_send(house):
    open_physical(house)
    deal_down(house)
    allowed = house.dealer.allowed("T1")
    assert {"command": "coup.turn-hand", "hand": "banker"} in allowed
    assert {"command": "coup.decide-for", "hand": "punter", "draw": True} in allowed
    assert not {"coup.deal", "coup.deal-down", "coup.card", "coup.play-for"} & {
        option["command"] for option in allowed
    }
