"""Banque from a physical shoe."""

import pytest

from croupier.domain.games.banked.physical_events import RuleBreached
from croupier.domain.table.game import Turn
from support.felt import refused


@pytest.fixture
def table(banque):
    table = banque(shoe="physical")
    table.stake(1, "100.00")
    table.close_bets()
    table.deal_down()
    return table


def test_one_sides_natural_stands_and_the_dealer_plays_the_side_with_no_stake(table):
    table.turn_hand("right", "K 8")
    assert table.turn() == Turn("decide_for", hand="left")
    table.decide_for("left", False)
    table.decide("C20", True)
    table.third_card("9")
    table.turn_hand("left", "K 6")
    table.turn_hand("banker", "K Q")
    table.settle()

    assert table.last().results == {"right": "win", "left": "lose"}
    assert table.events(RuleBreached) == []


def test_the_banker_has_no_decision_against_two_naturals(table):
    table.turn_hand("left", "K 9")
    table.turn_hand("right", "K 8")
    assert table.turn() == Turn("turn_hand", hand="banker")


def test_the_cut_card_ends_the_tenure_and_the_next_shoe_waits_for_a_banker(table):
    table.void()
    table.report_cut_card()
    assert (table.banker(), table.turn()) == (None, Turn("bid"))
    with refused("no_bank"):
        table.new_shoe()


def test_a_bank_bid_open_is_loaded_with_its_own_number_of_decks(banque):
    table = banque(shoe="physical", open_bank=True, open_bank_decks=6)
    assert table.table.shoe.decks == 6
