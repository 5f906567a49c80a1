"""The burn and the cut card of a committed shoe."""

import pytest

from croupier.domain.table.shoe_events import CardBurned, CutCardReached, ShoeRetired
from support.felt import TIE

SIX_CARDS = "K K K K K K"


@pytest.mark.parametrize(("shown", "more"), [("Ah", 1), ("9c", 9), ("Td", 10), ("Ks", 10)])
def test_one_card_is_shown_and_that_many_more_are_burned_unseen(punto_banco, shown, more):
    table = punto_banco(ready=False)
    table.new_shoe(shown)
    table.play()

    assert [burned.card for burned in table.events(CardBurned)] == [shown] + [None] * more
    assert table.last().cards[0].position == more + 2


def test_a_rule_can_drop_the_burn(punto_banco):
    table = punto_banco(burn=False)
    table.play()

    assert (table.events(CardBurned), table.last().cards[0].position) == ([], 1)


@pytest.mark.parametrize("preset", ["mini", "full"])
@pytest.mark.parametrize(
    ("cut_card", "extra_coup", "last"),
    [
        pytest.param(16, True, 7, id="ahead of the first card, that coup is the last"),
        pytest.param(15, True, 8, id="ahead of the second card, one more is dealt"),
        pytest.param(17, True, 7, id="ahead of a third card, one more is dealt"),
        pytest.param(16, False, 7, id="with no extra coup, ahead of the first card"),
        pytest.param(15, False, 7, id="with no extra coup, during the coup"),
        pytest.param(17, False, 6, id="with no extra coup, ahead of the last card"),
    ],
)
def test_the_cut_card_fixes_the_last_coup(punto_banco, preset, cut_card, extra_coup, last):
    # Coup 7 starts at position 37, with 16 cards left.
    table = punto_banco(preset, decks=1, burn=False, cut_card=cut_card, extra_coup=extra_coup)
    while table.table.shoe:
        table.play(SIX_CARDS)

    assert [reached.last_coup for reached in table.events(CutCardReached)] == [last]
    assert (table.last().coup, table.last(ShoeRetired).cause) == (f"T1-1-{last}", "dealt_out")


@pytest.mark.parametrize(("cut_card", "extra_coup"), [(11, True), (6, False)])
def test_the_smallest_cut_card_leaves_just_enough_cards(punto_banco, cut_card, extra_coup):
    table = punto_banco(decks=1, burn=False, cut_card=cut_card, extra_coup=extra_coup)
    table.play(TIE)
    while table.table.shoe:
        table.play(SIX_CARDS)

    assert [played.position for played in table.last().cards] == [47, 48, 49, 50, 51, 52]


def test_a_void_last_coup_ends_the_shoe_too(punto_banco):
    table = punto_banco(decks=1, burn=False)
    for _ in range(6):
        table.play(SIX_CARDS)
    table.close_bets()
    table.deal()

    table.void()

    assert table.last(ShoeRetired).cause == "dealt_out"
