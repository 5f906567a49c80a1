import pytest
from pydantic import TypeAdapter, ValidationError

from croupier.domain.cards import DECK, Card, is_natural, is_pair, points, total
from support.felt import faces


def test_a_deck_has_52_different_cards():
    assert len(DECK) == len(set(DECK)) == 52


def test_an_ace_counts_1_a_pip_its_face_and_a_ten_or_court_0():
    assert [points(card) for card in faces("A 2 3 4 5 6 7 8 9")] == list(range(1, 10))
    assert [points(card) for card in faces("T J Q K")] == [0, 0, 0, 0]


@pytest.mark.parametrize(("hand", "count"), [("7 8", 5), ("K Q", 0), ("9 9 9", 7), ("A 8", 9)])
def test_a_total_is_the_last_digit_of_the_sum(hand, count):
    assert total(faces(hand)) == count


def test_only_a_two_card_8_or_9_is_a_natural():
    hands = ["9 9", "K 9", "K 7", "2 3 4", "9"]

    assert [hand for hand in hands if is_natural(faces(hand))] == ["9 9", "K 9"]


def test_a_pair_is_one_rank_in_the_first_two_cards():
    hands = ["Jh Js", "4 4 9", "J Q", "T K", "4 9 4"]

    assert [hand for hand in hands if is_pair(faces(hand))] == ["Jh Js", "4 4 9"]


@pytest.mark.parametrize("text", ["", "A", "1h", "10h", "ah", "AH", "Ahh", "Ah\n"])
def test_a_card_is_a_rank_and_a_suit_and_nothing_else(text):
    with pytest.raises(ValidationError):
        TypeAdapter(Card).validate_python(text)
