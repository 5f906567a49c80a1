import random

import pytest

from croupier.domain.card_patterns import Run, Surplus, ordered_runs, surplus_cards
from croupier.domain.cards import DECK, RANKS

MIRRORED = [r + s for s in "hc" for r in RANKS] + [r + s for s in "ds" for r in RANKS[::-1]]
ACE_HIGH = [rank + suit for suit in "shdc" for rank in RANKS[1:] + "A"]


def as_points(cards):
    return ["0" if card[0] in "TJQK" else card[0] for card in cards]


@pytest.mark.parametrize("deck", [list(DECK), MIRRORED, ACE_HIGH])
@pytest.mark.parametrize("way", [1, -1])
def test_a_new_deck_is_one_run_however_little_is_known_of_its_cards(deck, way):
    cards = deck[::way]
    for known in (cards, [card[0] for card in cards], as_points(cards)):
        assert ordered_runs(["?", "?", *known, "?"]) == [Run(2, 52)]


def test_seven_cards_of_known_suit_make_a_run_and_six_do_not():
    assert ordered_runs(MIRRORED[23:30]) == [Run(0, 7)]
    assert ordered_runs(MIRRORED[23:29]) == []


def test_an_unseen_card_breaks_a_run():
    assert ordered_runs([*DECK[:6], "?", *DECK[6:12]]) == []


def test_honest_shoes_show_nothing():
    dice = random.Random(1)
    for _ in range(500):
        shoe = dice.sample(DECK * 8, 416)
        assert ordered_runs(shoe) == ordered_runs(as_points(shoe)) == surplus_cards(shoe, 8) == []


def test_one_copy_too_many_is_named_once():
    assert surplus_cards([*DECK * 8, "Kh"], 8) == [Surplus("Kh", 9, 8)]


def test_without_suits_ranks_and_points_are_counted():
    assert surplus_cards(["9"] * 5 + ["8"] * 4 + ["?"] * 20, 1) == [Surplus("9", 5, 4)]
    assert surplus_cards(["0"] * 16, 1) == []
    assert surplus_cards(["0"] * 16 + ["K"], 1) == [Surplus("0", 17, 16)]
