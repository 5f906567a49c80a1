"""The deal and the draws, rules 4 and 5; what stays hidden; the shoe; and the worked coups."""

import json
from pathlib import Path

import pytest

from croupier.domain.games.banked.coup_events import CustomBreached, DrawDecided
from croupier.domain.refusal import PrivateRefusal
from croupier.domain.table.game import Turn
from croupier.domain.table.shoe_events import CardBurned, CardDealt, ShoeRetired
from support.banked_felt import BANKER_WINS, TIE, two_cards
from support.felt import EUR, refused

WORKED = [
    case
    for line in (Path(__file__).parents[3] / "cases/coups.jsonl").read_text().splitlines()
    if (case := json.loads(line))["game"] == "chemin_de_fer"
]


@pytest.fixture
def dealt(chemin_de_fer):
    """Call it for a coup just dealt, in which seat 1 banks and seat 2 holds the hand."""

    def make(preset, cards):
        table = chemin_de_fer(preset, seated=(1, 2))
        table.stake(2, "20.00")
        table.close_bets()
        table.deal(cards)
        return table

    return make


def test_rule_4_punter_and_banker_are_dealt_in_turn_face_down_with_no_burn(dealt, preset):
    table = dealt(preset, two_cards(5, 5))

    assert [(card.position, card.hand, card.card) for card in table.events(CardDealt)] == [
        (1, "punter", None),
        (2, "banker", None),
        (3, "punter", None),
        (4, "banker", None),
    ]
    assert table.events(CardBurned) == []


@pytest.mark.parametrize(
    ("punter", "banker", "result"), [(8, 0, "win"), (0, 8, "lose"), (8, 9, "lose"), (9, 9, "tie")]
)
def test_rule_4_a_natural_is_shown_at_once_and_ends_the_coup(dealt, preset, punter, banker, result):
    table = dealt(preset, two_cards(punter, banker))
    assert table.table.live_coup.face_down == []
    with refused("not_your_turn"):
        table.decide(2, draw=True)
    table.settle()

    assert table.last().results == {"punter": result}


def test_rule_5_the_punter_decides_and_then_the_banker(dealt, preset):
    table = dealt(preset, two_cards(2, 2, "4 3"))
    assert table.turn() == Turn("draw", "C2", "punter")
    with refused("not_your_turn"):
        table.decide(1, draw=True)
    table.decide(2, draw=True)
    assert table.turn() == Turn("draw", "C1", "banker")
    assert table.table.live_coup.showing("punter") == ["4h"]
    with refused("coup_incomplete"):
        table.settle()
    table.decide(1, draw=True)
    table.settle()

    assert [card.card for card in table.events(CardDealt)][4:] == ["4h", "3h"]
    assert table.last().totals == {"punter": 6, "banker": 5}


@pytest.mark.parametrize(
    ("count", "draw"), [(0, True), (4, True), (5, True), (5, False), (6, False)]
)
def test_rule_5_custom_draws_to_4_chooses_on_5_and_stands_from_6(dealt, preset, count, draw):
    table = dealt(preset, two_cards(count, 7))
    table.decide(2, draw)
    table.play()

    assert table.events(CustomBreached) == []
    assert len(table.last().cards) == 4 + draw


BREACHES = [(0, False), (4, False), (6, True), (7, True)]


@pytest.mark.parametrize(("count", "draw"), BREACHES)
def test_rule_5_the_club_records_a_faux_tirage_at_the_showing_with_no_penalty(dealt, count, draw):
    table = dealt("club", two_cards(count, 0, "K K"))
    table.decide(2, draw)
    assert table.events(CustomBreached) == []
    table.decide(1, draw=False)
    table.settle()

    [breach] = table.events(CustomBreached)
    assert (breach.customer, breach.total, breach.drew) == ("C2", count, draw)
    assert table.nets() == {("C2", "punter"): "20.00" if count else "0.00"}


@pytest.mark.parametrize(("count", "draw"), BREACHES)
def test_rule_5_the_casino_refuses_a_breach_privately_and_names_no_card(dealt, count, draw):
    table = dealt("casino", two_cards(count, 0))
    with pytest.raises(PrivateRefusal) as caught:
        table.decide(2, draw)

    verb = "draw" if draw else "stand"
    assert str(caught.value) == f"breach_of_rule: the rules do not let this hand {verb}"


@pytest.mark.parametrize("draw", [True, False])
@pytest.mark.parametrize(
    ("count", "third", "allowed"),
    [
        (3, "9", {True, False}),
        (5, "4", {True, False}),
        (3, "8", {False}),
        (3, "K", {True}),
        (5, "5", {True}),
        (6, "", {False}),
        (5, "", {True}),
    ],
)
def test_rule_5_only_the_casino_binds_the_banker(dealt, preset, count, third, allowed, draw):
    table = dealt(preset, two_cards(5, count, third))
    table.decide(2, draw=bool(third))
    if preset == "casino" and draw not in allowed:
        with pytest.raises(PrivateRefusal, match=r"^\D*$"):
            table.decide(1, draw)
    else:
        table.decide(1, draw)
        assert (table.turn(), table.events(CustomBreached)) == (Turn("settle"), [])


@pytest.mark.parametrize(
    ("cards", "draws"),
    [
        (two_cards(5, 3, "9"), [True, True]),
        (two_cards(5, 5, "4"), [True, True]),
        (two_cards(4, 3, "8"), [True, False]),
        (two_cards(6, 5), [False, True]),
        (two_cards(7, 6), [False, False]),
    ],
)
def test_the_dealer_plays_by_custom_for_someone_out_of_time(dealt, preset, cards, draws):
    table = dealt(preset, cards)
    table.play_for(2)
    table.play_for(1)

    decided = [(each.customer, each.draws, each.by_dealer) for each in table.events(DrawDecided)]
    assert decided == [("C2", draws[0], True), ("C1", draws[1], True)]


@pytest.mark.parametrize(
    ("preset", "draw", "totals"),
    [
        ("club", True, range(8)),
        ("club", False, range(8)),
        ("casino", True, range(6)),
        ("casino", False, range(5, 8)),
    ],
)
def test_nothing_recorded_before_the_showing_depends_on_a_hidden_card(dealt, preset, draw, totals):
    tables = [dealt(preset, two_cards(count, 7 - count, "4")) for count in totals]
    for table in tables:
        table.decide(2, draw)

    for table in tables[1:]:
        assert table.session.log == tables[0].session.log
        assert (table.table, table.turn()) == (tables[0].table, tables[0].turn())


def test_the_presets_have_twelve_decks_and_six_with_seven_behind_the_cut_card(
    chemin_de_fer, preset
):
    table = chemin_de_fer(preset).table

    assert (table.shoe.remaining, table.rules.cut_card) == ({"club": 624, "casino": 312}[preset], 7)


@pytest.mark.parametrize(("cut_card", "coups"), [(7, 12), (8, 11)])
def test_a_coup_starts_only_while_more_cards_remain_than_lie_behind_the_cut_card(
    chemin_de_fer, preset, cut_card, coups
):
    table = chemin_de_fer(preset, decks=1, cut_card=cut_card)
    while table.table.shoe:
        table.stake(2, "1.00")
        table.play(BANKER_WINS)

    assert (table.last().coup, table.last(ShoeRetired).cause) == (f"T1-1-{coups}", "dealt_out")
    assert (table.banker(), table.turn()) == ("C1", Turn("shuffle"))


def test_a_running_bank_and_riding_stakes_carry_over_to_the_next_shoe(chemin_de_fer, preset):
    table = chemin_de_fer(preset, decks=1, cut_card=26, ties="ride")
    table.stake(2, "20.00")
    while table.table.shoe:
        table.play(TIE)
    table.new_shoe()
    table.play(BANKER_WINS)

    assert (table.last().coup, table.nets()) == ("T1-2-1", {("C2", "punter"): "-20.00"})
    assert (table.table.tenures, table.last().bank_before) == (1, 10000)


@pytest.mark.parametrize("case", WORKED, ids=lambda case: case["note"])
def test_the_worked_coups(chemin_de_fer, case):
    table = chemin_de_fer(case["preset"], bank=case["bank_before"])
    for wager in case["wagers"]:
        if wager["stake"] == case["bank_before"]:
            table.banco(wager["customer"])
        else:
            table.stake(wager["customer"], wager["stake"])
    table.close_bets()
    table.deal(" ".join(card["card"] for card in case["cards"]))
    for hand in ("punter", "banker"):
        held = sum(card["hand"] == hand for card in case["cards"])
        table.decide(table.holder(hand), draw=held == 3)
    table.settle()

    settled = table.last()
    assert [card.model_dump() for card in settled.cards] == case["cards"]
    assert (settled.totals, settled.results) == (case["totals"], case["results"])
    assert [
        (each.customer, each.spot, EUR.plain(each.stake), EUR.plain(each.net))
        for each in settled.wagers
    ] == [tuple(wager.values()) for wager in case["wagers"]]
    for name in ("levy", "bank_before", "bank_after"):
        assert EUR.plain(getattr(settled, name)) == case[name]
