import pytest

from croupier.domain.table.coup_events import VoidDeclared
from croupier.domain.table.shoe_events import CardBurned, CardDealt, CardTaken, ShoeRetired
from support.felt import PLAYER_WINS, TIE, refused


@pytest.fixture
def physical(punto_banco):
    return lambda preset="mini", **rules: punto_banco(preset, shoe="physical", **rules)


def burn_down_to(table, remaining):
    for _ in range(table.table.shoe.remaining - remaining):
        table.burn()


def test_the_first_card_is_shown_for_the_burn_before_any_bet(physical):
    table = physical(ready=False)
    assert table.turn().action == "load"
    table.load_shoe()
    for action in (table.close_bets, table.burn):
        with refused("shoe_not_ready"):
            action()

    table.submit("3d")

    assert [burned.card for burned in table.events(CardBurned)] == ["3d", None, None, None]
    assert table.turn().action == "bet"


def test_a_rule_can_drop_the_burn(physical):
    table = physical(burn=False)
    table.play(TIE)

    assert table.last().cards[0].position == 1


def test_the_table_asks_for_exactly_the_cards_that_are_due(physical):
    table = physical()
    with refused("betting_open"):
        table.submit("2")
    table.close_bets()
    asked = []
    for card in "2K367A":
        asked.append(table.turn().hand)
        table.submit(card, entry="keyed")

    assert asked == [dealt.hand for dealt in table.events(CardDealt)] == ["player", "banker"] * 3
    assert {dealt.entry for dealt in table.events(CardDealt)} == {"keyed"}
    with refused("coup_complete", "burn"):
        table.submit("9")


def test_each_kind_of_shoe_refuses_the_others_acts(physical, punto_banco):
    real, committed = physical(), punto_banco()
    actions = [real.cut, real.deal, committed.burn, committed.report_cut_card]
    actions += [physical(ready=False).shuffle, punto_banco(ready=False).load_shoe]

    for action in [*actions, lambda: committed.submit("9")]:
        with refused("wrong_kind_of_shoe"):
            action()


@pytest.mark.parametrize("face", ["5d", None])
def test_a_card_drawn_in_error_is_burned_and_the_coup_goes_on(physical, face):
    table = physical()
    table.close_bets()
    table.submit("9 2")
    table.burn(face)
    table.play("K 3")

    assert (table.last(CardBurned).card, bool(table.last(CardBurned).reason)) == (face, True)
    assert [played.position for played in table.last().cards] == [3, 4, 6, 7]


def test_a_card_that_the_decks_cannot_hold_is_flagged_and_still_plays(physical):
    table = physical(decks=2, ready=False)
    table.new_shoe("Ah")
    table.play("Ah Kd 8c Kd")
    table.burn("Kd")
    table.play("Ah 2c 8c 2d")

    flagged = [(card.position, card.card) for card in table.events(CardTaken) if card.impossible]
    assert flagged == [(7, "Kd"), (8, "Ah")]
    assert table.last().totals == {"player": 9, "banker": 4}


def test_a_coup_that_cannot_be_put_right_is_void(physical):
    table = physical()
    table.stake(seat=1, amount="100.00", spot="banker")
    table.close_bets()
    table.submit("9 2 K")

    table.void()

    assert (table.stack(1), table.hands()) == ("1000.00", {"player": "9 K", "banker": "2"})
    assert table.table.shoe.next_position == 6


@pytest.mark.parametrize(
    ("out", "extra_coup", "last"), [(0, True, 1), (1, True, 2), (4, True, 2), (1, False, 1)]
)
def test_the_dealer_reports_the_cut_card(physical, out, extra_coup, last):
    table = physical(extra_coup=extra_coup)
    table.close_bets()
    table.submit(" ".join(TIE.split()[:out]))
    table.report_cut_card()
    with refused("cut_card_reported"):
        table.report_cut_card()
    table.play(" ".join(TIE.split()[out:]))
    while table.table.shoe:
        table.play(TIE)

    assert (table.last().coup, table.last(ShoeRetired).seed) == (f"T1-1-{last}", None)


def test_a_cut_card_between_coups_makes_the_next_coup_the_last(physical):
    table = physical()
    table.play(TIE)
    table.report_cut_card()
    table.play(TIE)

    assert (table.last().coup, table.table.shoe) == ("T1-1-2", None)


def test_a_coup_that_runs_out_of_cards_is_void(physical):
    table = physical(decks=1)
    burn_down_to(table, 4)
    table.stake(seat=1, amount="100.00", spot="banker")
    table.close_bets()

    table.submit("2 K 3 6")

    assert (table.last(VoidDeclared).cause, table.stack(1)) == ("out_of_cards", "1000.00")
    assert table.table.shoe is None


def test_a_coup_that_the_very_last_card_completes_is_paid(physical):
    table = physical(decks=1)
    burn_down_to(table, 4)
    table.stake(seat=1, amount="100.00", spot="player")
    table.close_bets()
    table.submit(PLAYER_WINS)
    with refused("out_of_cards"):
        table.burn()

    table.settle()

    assert (table.stack(1), table.table.shoe) == ("1100.00", None)


def test_a_shoe_that_is_burned_to_its_end_retires(physical):
    table = physical(decks=1)
    burn_down_to(table, 0)

    assert table.last(ShoeRetired).cause == "dealt_out"
