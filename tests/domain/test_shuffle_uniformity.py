"""Pearson's chi-squared tests of the shuffle, at 99% confidence, over fixed seeds."""

from collections import Counter
from functools import cache
from hashlib import sha256, shake_256
from math import factorial, sqrt
from statistics import NormalDist

import pytest

from croupier.domain.cards import DECK
from croupier.domain.shuffle import shuffled

CONFIDENCE = 0.99
SHOES = {1: 8000, 8: 1000}


def critical_value(freedom):
    """Wilson and Hilferty's approximation."""
    spread = 2 / (9 * freedom)
    return freedom * (1 - spread + NormalDist().inv_cdf(CONFIDENCE) * sqrt(spread)) ** 3


def pearson(counts, cells):
    expected = counts.total() / cells
    return sum(count * count for count in counts.values()) / expected - counts.total()


@cache
def shoes(shuffle, decks):
    return [shuffle(sha256(b"%d" % number).digest(), decks) for number in range(SHOES[decks])]


def any_card_is_as_likely_anywhere(shuffle, decks):
    size = 52 * decks
    counts = Counter(place for shoe in shoes(shuffle, decks) for place in enumerate(shoe))
    # A shoe is drawn without replacement, which makes the statistic this much larger.
    return pearson(counts, 52 * size) * (size - 1) / size < critical_value(51 * (size - 1))


def the_aces_come_in_any_order(shuffle):
    orders = Counter(tuple(card for card in shoe if card[0] == "A") for shoe in shoes(shuffle, 1))
    return pearson(orders, factorial(4)) < critical_value(factorial(4) - 1)


def any_card_may_follow_the_ace_of_clubs(shuffle):
    followers = Counter(shoe[(shoe.index("Ac") + 1) % 52] for shoe in shoes(shuffle, 1))
    return pearson(followers, 51) < critical_value(50)


def is_uniform(shuffle):
    return (
        any_card_is_as_likely_anywhere(shuffle, 1)
        and the_aces_come_in_any_order(shuffle)
        and any_card_may_follow_the_ace_of_clubs(shuffle)
        and any_card_is_as_likely_anywhere(shuffle, 8)
    )


def swapping(choose):
    def shuffle(seed, decks):
        cards = list(DECK) * decks
        stream = shake_256(seed).digest(8 * len(cards))
        for last in range(len(cards) - 1, 0, -1):
            chosen = choose(int.from_bytes(stream[8 * last : 8 * last + 8]), last, len(cards))
            cards[last], cards[chosen] = cards[chosen], cards[last]
        return cards

    return shuffle


def only_cut(seed, decks):
    cards, cut = list(DECK) * decks, int.from_bytes(seed) % (52 * decks)
    return cards[cut:] + cards[:cut]


BIASED = {
    "swaps with any card": swapping(lambda word, last, size: word % size),
    "never leaves a card in place": swapping(lambda word, last, size: word % last),
    "takes a byte's remainder": swapping(lambda word, last, size: word % 256 % (last + 1)),
    "only cuts": only_cut,
}


def test_the_shuffle_is_uniform():
    assert is_uniform(shuffled)


@pytest.mark.parametrize("bias", BIASED)
def test_the_same_test_rejects_a_shuffle_that(bias):
    assert not is_uniform(BIASED[bias])


def test_the_biased_shuffles_fail_for_their_bias_and_not_their_source_of_chance():
    assert is_uniform(swapping(lambda word, last, size: word % (last + 1)))


@pytest.mark.parametrize(("freedom", "tabulated"), [(23, 41.638), (50, 76.154), (100, 135.807)])
def test_the_critical_values_are_the_tabulated_ones(freedom, tabulated):
    assert critical_value(freedom) == pytest.approx(tabulated, rel=0.001)
