"""The cards and the money: rules 7 to 9, the cagnotte and the worked coups."""

import json
from pathlib import Path

import pytest

from croupier.domain.games.banked.coup_events import CustomBreached, DrawDecided
from croupier.domain.table.coup_events import CagnotteTaken, HandAssigned
from croupier.domain.table.shoe_events import CardDealt
from support.banque_felt import (
    ALL_DECIDE,
    ALL_TIE,
    BANK_WINS,
    LEFT_WINS,
    RIGHT_WINS,
    SIDES_WIN,
    BanqueFelt,
    dealt,
)
from support.felt import EUR, refused

CASES = Path(__file__).parents[3] / "cases" / "coups.jsonl"
WORKED = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]


def deal(table, cards, right="100", left="100"):
    for seat, amount in (1, right), (10, left):
        if amount:
            table.stake(seat, amount)
    table.close_bets()
    table.deal(cards)
    return table


def holders_for(table, cards, seats=(1, 2, 10, 9)):
    for seat in seats:
        table.stake(seat, "10")
    table.close_bets()
    holders = table.holders()
    table.play(cards)
    return holders


def assigned(table):
    return [(hand.customer, hand.because) for hand in table.events(HandAssigned)[-3:-1]]


def test_rule_7_the_deal_is_right_left_banker_twice_face_down_and_to_both_sides(banque):
    table = deal(banque(), ALL_DECIDE, left=None)
    cards = [(card.hand, card.card) for card in table.events(CardDealt)]
    assert cards == [("right", None), ("left", None), ("banker", None)] * 2


def test_rule_7_the_cards_start_at_the_first_seat_and_move_on_when_the_side_loses(banque):
    table = banque()
    assert holders_for(table, SIDES_WIN) == ("C1", "C10")
    assert holders_for(table, ALL_TIE) == ("C1", "C10")
    assert holders_for(table, LEFT_WINS) == ("C1", "C10")
    assert holders_for(table, RIGHT_WINS) == ("C2", "C10")
    assert holders_for(table, BANK_WINS) == ("C2", "C9")
    assert holders_for(table, ALL_TIE) == ("C1", "C10")


def test_rule_7_the_cards_skip_a_seat_with_no_stake_and_stay_where_they_land(banque):
    table = banque()
    assert holders_for(table, SIDES_WIN, (2, 10)) == ("C2", "C10")
    assert holders_for(table, BANK_WINS, (1, 2)) == ("C2", None)
    assert holders_for(table, ALL_TIE) == ("C1", "C10")


def test_rule_7_a_seat_with_nothing_on_its_own_side_after_cover_is_skipped(banque):
    table = banque()
    table.stake(10, "0.01", "cheval")
    table.stake(9, "999.99")
    table.close_bets()
    assert table.holders() == (None, "C9")


def test_rule_7_the_cards_start_again_with_each_tenure(banque):
    table = banque()
    holders_for(table, BANK_WINS)
    table.pass_bank(0)
    table.take_bank(1)
    assert holders_for(table, ALL_TIE) == ("C20", "C10")


@pytest.mark.parametrize(("call", "other"), [("banco", "no_stake"), ("cheval", "no_holder")])
def test_rule_7_a_banco_caller_holds_their_own_sides_cards_out_of_turn(banque, call, other):
    table = banque()
    table.banco(9, call)
    table.play(BANK_WINS)
    assert assigned(table) == [(None, other), ("C9", "banco")]
    assert holders_for(table, ALL_TIE) == ("C1", "C10")


def test_rule_7_the_dealer_has_the_cards_of_a_side_that_only_bystanders_back(banque):
    table = banque()
    table.stand_by("C21", "10")
    table.stake("C21", "10", "right")
    table.close_bets()
    assert assigned(table) == [(None, "no_holder"), (None, "no_stake")]


@pytest.mark.parametrize("cards", [BANK_WINS, SIDES_WIN], ids=["banker", "both sides"])
def test_rule_8_the_bankers_natural_or_both_sides_end_the_coup(banque, cards):
    table = deal(banque(), cards)
    table.settle()
    assert len(table.last().cards) == 6
    assert table.events(DrawDecided) == []


def test_rule_8_a_sides_natural_stands_and_beats_a_drawn_9_while_the_other_plays_on(banque):
    table = deal(banque(), dealt("2 2", "8 K", "A 3", "5 5"))
    assert {card.hand for card in table.table.coup.face_down} == {"right", "banker"}
    table.decide(1, True)
    table.decide(0, True)
    table.settle()
    assert table.last().totals == {"right": 9, "left": 8, "banker": 9}
    assert table.last().results == {"right": "tie", "left": "win"}


def test_rule_8_right_decides_then_left_then_the_banker(banque):
    table = deal(banque(), dealt("2 K", "3 K", "4 K", "A 2 3"))
    for seat in 1, 10, 0:
        for other in {0, 1, 2, 10} - {seat}:
            with refused("not_your_turn"):
                table.decide(other, True)
        table.decide(seat, True)
    table.settle()
    assert table.hands() == {"right": "2 K A", "left": "3 K 2", "banker": "4 K 3"}
    assert all(card.card for card in table.events(CardDealt)[6:])


@pytest.mark.parametrize(("banker", "draw"), [("7 K", True), ("K K", False)])
def test_rule_8_the_banker_is_always_free(banque, banker, draw):
    table = deal(banque(), dealt("5 K", "5 K", banker))
    table.decide(1, True)
    table.decide(10, False)
    table.decide(0, draw)
    assert table.last(DrawDecided).draws == draw
    assert table.events(CustomBreached) == []


@pytest.mark.parametrize(("left", "draw"), [("4 K", False), ("6 K", True)])
def test_rule_8_a_breach_of_custom_is_recorded_in_club_and_refused_in_casino(
    banque, preset, left, draw
):
    table = deal(banque(), dealt("9 K", left, "7 K"))
    if preset == "casino":
        with refused("breach_of_rule"):
            table.decide(10, draw)
        return
    table.decide(10, draw)
    assert table.events(CustomBreached) == []
    table.decide(0, False)
    assert [(breach.hand, breach.drew) for breach in table.events(CustomBreached)] == [
        ("left", draw)
    ]


@pytest.mark.parametrize(("hand", "draws"), [("5 K", True), ("6 K", False)])
def test_rule_8_the_dealer_draws_on_0_to_5_for_no_stake_or_an_absent_holder(banque, hand, draws):
    table = deal(banque(), dealt(hand, hand, "7 K"), right=None)
    table.play_for(10)
    assert [(d.hand, d.customer, d.draws, d.by_dealer) for d in table.events(DrawDecided)] == [
        ("right", None, draws, True),
        ("left", "C10", draws, True),
    ]


#: With 6 the banker draws against a third card of 7, and stands against an ace.
@pytest.mark.parametrize(
    ("right", "left", "cards", "draws"),
    [
        ("20", "10", dealt("K K", "K K", "6 K", "7 A"), True),
        ("10", "20", dealt("K K", "K K", "6 K", "7 A"), False),
        ("10", "20", dealt("K K", "K K", "6 K", "A 7"), True),
        ("10", "10", dealt("K K", "K K", "6 K", "7 A"), True),
        ("10", "10", dealt("K K", "K K", "6 K", "A 7"), False),
        ("20", "10", dealt("9 K", "K K", "6 K", "7"), True),
        ("20", "10", dealt("6 K", "K K", "5 K", "A"), True),
        ("20", None, dealt("9 K", "K K", "K K", "7"), False),
    ],
)
def test_rule_8_an_absent_banker_plays_against_the_side_with_more_staked_and_no_natural(
    banque, right, left, cards, draws
):
    table = deal(banque(), cards, right, left)
    table.play()
    decided = table.last(DrawDecided)
    assert (decided.hand, decided.by_dealer, decided.draws) == ("banker", True, draws)


@pytest.mark.parametrize(("right", "on_right"), [("7 K", 100), ("3 3", 0), ("K K", -100)])
@pytest.mark.parametrize(("left", "on_left"), [("7 K", 40), ("3 3", 0), ("K K", -40)])
def test_rule_9_each_side_settles_on_its_own(banque, right, on_right, left, on_left):
    table = deal(banque(), dealt(right, left, "6 K", "K K"), "100", "40")
    table.play()
    assert (table.stack(1), table.stack(10)) == (f"{5000 + on_right}.00", f"{5000 + on_left}.00")
    assert table.table.bank.balance + table.last().levy == (1000 - on_right - on_left) * 100
    assert table.stakes() == {}


@pytest.mark.parametrize(
    ("cards", "right", "left", "open_bank", "levy"),
    [
        (BANK_WINS, "300", "500", False, 1600),
        (BANK_WINS, "300", "500", True, 1000),
        (RIGHT_WINS, "300", "500", False, 400),
        (LEFT_WINS, "300", "500", False, 0),
        (LEFT_WINS, "300", "300", False, 0),
        (BANK_WINS, "2.50", None, False, 10),
        (BANK_WINS, "2.49", None, False, 0),
    ],
)
def test_the_casino_takes_its_cagnotte_on_the_net_win(
    banque, preset, cards, right, left, open_bank, levy
):
    table = deal(banque(open_bank=open_bank), cards, right, left)
    table.settle()
    taken = sum(cagnotte.amount for cagnotte in table.events(CagnotteTaken))
    assert taken == table.last().levy == (levy if preset == "casino" else 0)


def test_the_lower_cagnotte_starts_with_the_coup_that_opens_the_bank(banque, preset):
    table = banque()
    table.stake(1, "2000")
    table.close_bets()
    table.cover(0)
    table.play(BANK_WINS)
    assert table.bank() == ("3975.00" if preset == "casino" else "4000.00")


@pytest.mark.parametrize(
    "case", [case for case in WORKED if case["game"] == "banque"], ids=lambda case: case["note"]
)
def test_a_worked_coup_plays_as_written(felt, case):
    table = felt(BanqueFelt)
    table.open(case["preset"])
    table.stand_by(case["banker"], case["bank_before"])
    table.offer_bank()
    table.win_auction(case["banker"], case["bank_before"], case["open_bank"])
    table.new_shoe()
    for place, wager in enumerate(case["wagers"]):
        seat = 10 - place if wager["spot"] == "left" else 1 + place
        table.sit(seat, wager["stake"], wager["customer"])
        table.stake(seat, wager["stake"], wager["spot"])

    table.play(" ".join(card["card"] for card in case["cards"]))

    coup = table.last()
    assert [played.model_dump() for played in coup.cards] == case["cards"]
    assert (coup.totals, coup.results) == (case["totals"], case["results"])
    assert table.nets() == {(w["customer"], w["spot"]): w["net"] for w in case["wagers"]}
    assert (EUR.plain(coup.levy), table.bank()) == (case["levy"], case["bank_after"])
    assert coup.open_bank == case["open_bank"]
