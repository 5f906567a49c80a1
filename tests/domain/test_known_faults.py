"""Faults that similar systems have shipped, each with its right result."""

from croupier.domain.table.coup_events import StakeReturned
from support.felt import BANKER_WINS, TIE, refused


def test_a_ten_value_third_card_counts_0(punto_banco):
    table = punto_banco()
    table.play("2 2 3 2 K")

    assert table.hands() == {"player": "2 3 K", "banker": "2 2"}


def test_bankers_rule_reads_players_third_card_and_not_the_total(punto_banco):
    table = punto_banco()
    table.play("2 K 3 6 6 A")

    assert table.hands() == {"player": "2 3 6", "banker": "K 6 A"}


def test_hands_are_dealt_alternately_and_not_in_pairs(punto_banco):
    table = punto_banco()
    table.play("9 2 K 3")

    assert table.last().totals == {"player": 9, "banker": 5}


def test_a_push_is_not_a_loss(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="banker")
    table.play(TIE)

    assert (table.nets(), table.stack(1)) == ({("C1", "banker"): "0.00"}, "1000.00")


def test_a_coup_ends_from_the_shoe_in_which_the_cut_card_shows(punto_banco):
    table = punto_banco(decks=1, cut_card=26, extra_coup=False)
    for _ in range(5):
        table.play(TIE)
    table.play("2 K 3 6 6 A")  # The cut card lies ahead of position 27, the third card.

    assert [played.position for played in table.last().cards] == [23, 24, 25, 26, 27, 28]
    assert (table.last().coup, table.table.shoe) == ("T1-1-6", None)


def test_no_cent_is_lost_to_a_float(punto_banco):
    table = punto_banco(seated=())
    table.sit(1, stack="2556.72")
    assert table.table.patrons["C1"].stack == 255672

    table.stake(seat=1, amount="771.00", spot="banker")
    table.play(BANKER_WINS)

    assert table.nets() == {("C1", "banker"): "732.45"}


def test_commission_never_rounds_down(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="0.10", spot="banker")
    table.play(BANKER_WINS)

    assert table.last().levy == 1


def test_a_late_bet_is_refused_and_not_debited(punto_banco):
    table = punto_banco()
    table.close_bets()

    with refused("betting_closed"):
        table.stake(seat=1, amount="100.00", spot="banker")
    assert (table.stack(1), table.stakes()) == ("1000.00", {})


def test_a_bet_above_the_stack_takes_nothing_below_zero(punto_banco):
    table = punto_banco(seated=())
    table.sit(1, stack="50.00")

    with refused("insufficient_stack"):
        table.stake(seat=1, amount="100.00", spot="player")
    assert (table.stack(1), table.stakes()) == ("50.00", {})


def test_a_second_void_refunds_nothing(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")
    table.void()

    with refused("no_coup"):
        table.void()
    assert (len(table.events(StakeReturned)), table.stack(1)) == (1, "1000.00")
