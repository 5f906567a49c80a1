"""Chemin de fer from a physical shoe. C1 banks 100.00, and C2 stakes 40.00."""

import pytest

from croupier.domain.games.banked.coup_events import CustomBreached
from croupier.domain.games.banked.physical_events import HandTurned, RuleBreached
from croupier.domain.table.coup_events import VoidDeclared
from croupier.domain.table.game import Turn
from croupier.domain.table.shoe_events import ShoeRetired
from support.felt import refused


@pytest.fixture
def closed(chemin_de_fer):
    def make(preset="casino", burned=0, **rules):
        table = chemin_de_fer(preset, shoe="physical", **rules)
        table.burn(burned)
        table.stake(2, "40.00")
        table.close_bets()
        return table

    return make


@pytest.fixture
def dealt(closed):
    def make(*preset, **rules):
        table = closed(*preset, **rules)
        table.deal_down()
        return table

    return make


def both_stand(table, punter, banker):
    table.decide(2, False)
    table.decide(1, False)
    table.turn_hand("punter", punter)
    table.turn_hand("banker", banker)


def breaches(table):
    return [(e.hand, e.fault, e.ruling) for e in table.events(RuleBreached)]


def test_the_table_says_what_it_awaits_at_each_step(closed):
    table = closed()
    steps = [
        (Turn("deal_down", hand="punter"), lambda: table.deal_down(1)),
        (Turn("deal_down", hand="banker"), table.deal_down),
        (Turn("draw", "C2", "punter"), lambda: table.decide(2, True)),
        (Turn("card", hand="punter"), lambda: table.third_card("5")),
        (Turn("draw", "C1", "banker"), lambda: table.decide(1, False)),
        (Turn("turn_hand", hand="punter"), lambda: table.turn_hand("punter", "K 3")),
        (Turn("turn_hand", hand="banker"), lambda: table.turn_hand("banker", "Q 7")),
        (Turn("settle"), table.settle),
    ]
    for awaited, step in steps:
        assert table.turn() == awaited
        step()

    assert table.hands() == {"punter": "K 3 5", "banker": "Q 7"}
    assert (table.stack(2), breaches(table)) == ("1040.00", [])


def test_a_step_out_of_order_is_refused(closed):
    table = closed()
    with refused("wrong_kind_of_shoe", "face-down deal"):
        table.deal()
    with refused("dealt_face_down"):
        table.third_card("5")
    with refused("not_dealt"):
        table.turn_hand("punter", "K 3")
    with refused("too_many_cards"):
        table.deal_down(5)
    table.deal_down()
    with refused("already_dealt"):
        table.deal_down()
    with refused("no_card_due"):
        table.third_card("5")
    with refused("no_such_hand"):
        table.turn_hand("left", "K 3")
    with refused("not_your_turn"):
        table.decide_for("banker", True)
    table.decide(2, True)
    with refused("not_your_turn"):
        table.decide(1, True)
    with refused("card_due"):
        table.turn_hand("punter", "K 3")


def test_a_committed_shoe_takes_no_reported_cards(chemin_de_fer):
    table = chemin_de_fer("club")
    table.stake(2, "40.00")
    table.close_bets()
    with refused("wrong_kind_of_shoe"):
        table.deal_down()


def test_a_natural_that_is_shown_ends_the_decisions(dealt):
    table = dealt()
    table.turn_hand("banker", "K 8")
    assert table.turn() == Turn("turn_hand", hand="punter")
    with refused("already_turned"):
        table.turn_hand("banker", "K 9")
    table.turn_hand("punter", "2 2")
    table.settle()
    assert (table.stack(2), breaches(table)) == ("960.00", [])


def test_exposed_hands_that_are_no_naturals_must_still_decide(dealt):
    table = dealt()
    table.turn_hand("punter", "K 6")
    table.turn_hand("banker", "K 7")
    with refused("coup_incomplete"):
        table.settle()
    assert table.turn() == Turn("draw", "C2", "punter")


@pytest.mark.parametrize(("ruling", "stack"), [("stands", "960.00"), ("void", "1000.00")])
@pytest.mark.parametrize(
    ("punter", "banker", "hand", "fault"),
    [
        ("K 3", "K 7", "punter", "against_rule"),
        ("K 8", "K 9", "punter", "natural_not_shown"),
        ("K 6", "K 8", "banker", "natural_not_shown"),
    ],
)
def test_forbidden_play_is_flagged_and_the_house_rule_decides(
    dealt, ruling, stack, punter, banker, hand, fault
):
    table = dealt(forbidden_draw=ruling)
    both_stand(table, punter, banker)
    if ruling == "stands":
        table.settle()

    assert breaches(table)[0] == (hand, fault, ruling)
    assert table.stack(2) == stack
    assert [e.cause for e in table.events(VoidDeclared)] == ["forbidden_draw"] * (ruling == "void")


def test_a_bound_banker_is_judged_by_the_drawing_table(dealt):
    table = dealt()
    both_stand(table, "K 6", "K 4")
    assert breaches(table) == [("banker", "against_rule", "stands")]


def test_where_draws_are_free_a_breach_of_custom_voids_nothing(dealt):
    table = dealt("club", forbidden_draw="void")
    both_stand(table, "K 3", "K 2")
    table.settle()
    assert (breaches(table), table.last(CustomBreached).total) == ([], 3)
    assert table.stack(2) == "1040.00"


def test_the_dealer_decides_for_one_who_has_left_and_is_held_to_custom(dealt):
    table = dealt("club")
    with refused("decision_needed"):
        table.play_for(2)
    table.stand(2)
    assert table.turn() == Turn("decide_for", hand="punter")
    table.decide_for("punter", False)
    table.decide(1, False)
    table.turn_hand("punter", "K 5")
    table.turn_hand("banker", "K 4")
    table.settle()

    assert breaches(table) == [("punter", "dealer_against_custom", "stands")]
    assert table.balance(2) == "1040.00"


def test_a_void_leaves_unturned_cards_unknown_and_the_shoe_goes_on(dealt):
    table = dealt()
    table.decide(2, True)
    table.third_card("5")
    with refused("coup_in_play"):
        table.retire_shoe()
    table.void()
    assert (table.hands(), table.stack(2)) == ({"punter": "5"}, "1000.00")
    assert table.table.shoe.next_position == 6
    table.retire_shoe()
    assert table.turn() == Turn("load")


@pytest.mark.parametrize(("turned", "balance"), [(True, "1040.00"), (False, "1000.00")])
def test_closing_pays_a_coup_only_if_every_face_is_known(dealt, turned, balance):
    table = dealt()
    table.turn_hand("punter", "K 9")
    if turned:
        table.turn_hand("banker", "K 2")
    table.close()
    assert table.balance(2) == balance


def test_a_card_burned_during_the_deal_keeps_its_position(closed):
    table = closed()
    table.deal_down(2)
    table.burn()
    table.deal_down()
    assert [card.position for card in table.table.coup.cards] == [1, 2, 4, 5]


def test_the_coup_in_which_the_cut_card_comes_out_is_the_last(dealt):
    table = dealt()
    table.report_cut_card()
    both_stand(table, "K 6", "K 7")
    table.settle()
    assert (table.last(ShoeRetired).cause, table.banker()) == ("dealt_out", "C1")


def test_a_cut_card_between_coups_ends_the_shoe_and_stakes_ride_on(dealt):
    table = dealt("club")
    both_stand(table, "K 7", "K 7")
    table.settle()
    table.report_cut_card()
    assert (table.turn(), table.stakes()) == (Turn("load"), {2: "40.00"})


def test_a_shoe_that_runs_out_in_the_deal_voids_the_coup(dealt):
    table = dealt(decks=1, burned=49)
    assert (table.last(VoidDeclared).cause, table.stack(2)) == ("out_of_cards", "1000.00")
    assert table.turn() == Turn("load")


def test_an_empty_shoe_voids_the_coup_only_if_a_hand_draws(dealt):
    standing, drawing = dealt(decks=1, burned=48), dealt(decks=1, burned=48)
    both_stand(standing, "K 6", "Q 7")
    standing.settle()
    drawing.decide(2, True)

    assert (standing.stack(2), standing.turn()) == ("960.00", Turn("load"))
    assert (drawing.last(VoidDeclared).cause, drawing.hands()) == ("out_of_cards", {})


def test_a_face_that_the_decks_cannot_hold_is_flagged(dealt):
    table = dealt(decks=1)
    both_stand(table, "Kh 6h", "Kh 7h")
    assert [event.impossible for event in table.events(HandTurned)] == [False, True]
