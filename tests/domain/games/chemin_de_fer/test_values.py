"""The game's two exact values, drawing with replacement, through the engine's own draw rules."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from croupier.domain.cards import RANKS, is_natural, total
from croupier.domain.games.banked.custom import banker_choices, punter_choices
from croupier.domain.games.punto_banco.draws import banker_draws
from croupier.domain.table.catalogue import GAMES

CARDS = [rank + "h" for rank in RANKS]
#: One two-card hand for each total, and how many of the 13² deals have that total.
HANDS = {total(hand): hand for hand in product(CARDS, repeat=2)}
WAYS = Counter(total(hand) for hand in product(CARDS, repeat=2))
VALUE = Fraction(-679568, 53094899)


def gain(punter, banker):
    result = GAMES["chemin_de_fer"].results({"punter": punter, "banker": banker})["punter"]
    return {"win": 1, "tie": 0, "lose": -1}[result]


@cache
def gains(draws_on_5):
    """The punter's gain over 13⁶ deals: from naturals, and by what the banker knows and does."""
    naturals, faced = 0, Counter()
    for (count, punter), (bankers, banker) in product(HANDS.items(), repeat=2):
        ways = WAYS[count] * WAYS[bankers]
        if is_natural(punter) or is_natural(banker):
            naturals += ways * 13**2 * gain(punter, banker)
            continue
        choices = punter_choices(count)
        draws = draws_on_5 if len(choices) == 2 else True in choices
        for third in CARDS if draws else [None] * 13:
            hand = (*punter, third) if third else punter
            faced[bankers, third, False] += ways * 13 * gain(hand, banker)
            faced[bankers, third, True] += ways * sum(gain(hand, (*banker, c)) for c in CARDS)
    return naturals, faced


def expectation(draws_on_5, chance_that_banker_draws):
    naturals, faced = gains(draws_on_5)
    drawn = 0
    for (count, third, draws), sum_ in faced.items():
        chance = chance_that_banker_draws(count, third)
        drawn += sum_ * (chance if draws else 1 - chance)
    return Fraction(naturals + drawn, 13**6)


def test_under_the_casino_table_with_every_choice_a_draw():
    def banker(count, third):
        return True in banker_choices(count, third)

    assert expectation(True, banker) == Fraction(-59280, 13**6)


def test_the_casino_rules_leave_three_choices():
    assert [count for count in range(8) if len(punter_choices(count)) == 2] == [5]
    assert [
        (count, third)
        for count, third in product(range(8), [None, *CARDS])
        if banker_choices(count, third) != {banker_draws(count, third)}
    ] == [(3, "9h"), (5, "4h")]


def test_a_free_banker_holds_the_punter_to_the_value_whatever_they_do_on_5():
    def banker(count, third):
        return Fraction(859, 2288) if (count, third) == (6, None) else banker_draws(count, third)

    assert expectation(True, banker) == expectation(False, banker) == VALUE


def test_drawing_on_5_nine_times_in_eleven_secures_the_value_against_any_banker():
    (naturals, drawing), (_, standing) = gains(True), gains(False)
    best_replies = sum(
        min(
            9 * drawing[count, third, draws] + 2 * standing[count, third, draws] for draws in (0, 1)
        )
        for count, third in product(range(8), [None, *CARDS])
    )

    assert (naturals + Fraction(best_replies, 11)) / 13**6 == VALUE
