import pytest

from croupier.domain.cards import RANKS
from croupier.domain.games.punto_banco import draws
from support.felt import faces

#: By Banker's total, against each of Player's third cards: A 2 3 4 5 6 7 8 9 T J Q K.
TABLEAU = [
    "DDDDDDDDDDDDD",
    "DDDDDDDDDDDDD",
    "DDDDDDDDDDDDD",
    "DDDDDDD-DDDDD",
    "-DDDDDD------",
    "---DDDD------",
    "-----DD------",
    "-------------",
]


def hand(total, *third):
    return faces(" ".join(["K", "QA23456789"[total], *third]))


def test_the_deal_is_player_banker_player_banker():
    hands = {"player": [], "banker": []}
    order = []
    while due := draws.next_hand(**hands):
        order.append(due)
        hands[due].append("9h")

    assert order == ["player", "banker", "player", "banker"]


@pytest.mark.parametrize("natural", [8, 9])
def test_either_natural_ends_the_coup(natural):
    for other in range(10):
        assert draws.next_hand(hand(natural), hand(other)) is None
        assert draws.next_hand(hand(other), hand(natural)) is None


def test_player_draws_on_0_to_5():
    for banker in range(8):
        drawing = [n for n in range(8) if draws.next_hand(hand(n), hand(banker)) == "player"]
        assert drawing == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("player", [6, 7])
def test_if_player_stood_banker_draws_on_0_to_5(player):
    due = [draws.next_hand(hand(player), hand(banker)) for banker in range(8)]

    assert due == ["banker"] * 6 + [None] * 2


@pytest.mark.parametrize("banker", range(8))
def test_if_player_drew_banker_follows_the_table_whatever_players_total(banker):
    marks = {"banker": "D", None: "-"}
    for player in range(6):
        row = [marks[draws.next_hand(hand(player, third), hand(banker))] for third in RANKS]
        assert "".join(row) == TABLEAU[banker]


def test_no_hand_takes_a_fourth_card():
    assert draws.next_hand(hand(0, "K"), hand(0, "K")) is None
    assert draws.next_hand(hand(6), hand(0, "K")) is None


@pytest.mark.parametrize(
    ("total", "third", "start", "end"),
    [
        (5, None, "Banker has 5 and draws", "when Player stands, Banker draws on 0–5"),
        (2, "8h", "Banker has 2 and draws", "always draws"),
        (3, "8h", "Banker has 3 and stands", "draws against anything but an 8"),
        (4, "Kh", "Banker has 4 and stands", "counts 0, and on 4 Banker draws only against 2–7"),
        (7, "7h", "Banker has 7 and stands", "never draws"),
    ],
)
def test_each_draw_has_a_sentence_that_gives_its_rule(total, third, start, end):
    sentence = draws.banker_rule(total, third)

    assert sentence.startswith(start)
    assert sentence.endswith(end)
