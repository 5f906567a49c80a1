import pytest

from croupier.domain.table import floor
from croupier.domain.table.floor_events import StaffRelieved, TenureEnded
from croupier.domain.table.shoe_events import ShoeRetired
from support.felt import BANKER_WINS, PLAYER_WINS, TIE, refused


def test_a_table_opens_once_and_with_the_houses_bank(felt):
    table = felt()
    with refused("opener_needed"):
        table.open("mini")
    table.open("mini", "500.00")

    with refused("table_open"):
        table.open("mini", "500.00")
    assert (table.bank(), table.table.bank.banker) == ("500.00", "house")


def test_a_new_dealer_relieves_the_last_and_nobody_holds_two_posts(punto_banco):
    table = punto_banco()
    table.perform(floor.assign, "dealer", "S7")

    assert (table.last(StaffRelieved).staff, table.table.dealer) == ("S2", "S7")
    with refused("already_assigned"):
        table.perform(floor.assign, "supervisor", "S7")
    with refused("post_vacant"):
        table.perform(floor.relieve, "supervisor")


def test_suspension_returns_open_bets_and_refuses_new_ones_until_play_resumes(punto_banco):
    table = punto_banco()
    with refused("table_not_suspended"):
        table.resume()
    table.stake(seat=1, amount="100.00", spot="player")

    table.suspend()

    assert table.stack(1) == "1000.00"
    with refused("table_suspended"):
        table.stake(seat=1, amount="100.00", spot="player")
    with refused("table_suspended"):
        table.close_bets()
    table.resume()
    table.stake(seat=1, amount="100.00", spot="player")
    assert table.stakes() == {1: "100.00"}


@pytest.mark.parametrize("rules", [{}, {"preset": "full"}, {"shoe": "physical"}])
def test_a_coup_closed_to_bets_finishes_and_pays_during_a_suspension(punto_banco, rules):
    table = punto_banco(**rules)
    table.stake(seat=1, amount="100.00", spot="player")
    table.close_bets()
    table.suspend()

    table.play(PLAYER_WINS)

    assert (table.stack(1), table.turn().action) == ("1100.00", "resume")


def test_rules_change_only_between_shoes(punto_banco):
    table = punto_banco()
    with refused("shoe_in_use"):
        table.change_rules(tie_pays=9)
    table.retire_shoe()
    table.change_rules(tie_pays=9)
    table.new_shoe()

    table.stake(seat=1, amount="10.00", spot="tie")
    table.play(TIE)

    assert table.nets() == {("C1", "tie"): "90.00"}


def test_a_change_of_rules_takes_nobodys_seat_away(punto_banco):
    with refused("seat_in_use"):
        punto_banco(ready=False).change_rules(seats=2)


def test_closing_returns_open_bets_stacks_and_the_bank_and_reveals_the_seed(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")

    table.close()

    assert [table.balance(seat) for seat in (1, 2, 3)] == ["1000.00"] * 3
    assert table.last(TenureEnded).closing == 1_000_000
    assert table.last(ShoeRetired).seed == table.session.seed_of(1).hex()
    assert (table.table.patrons, table.table.dealer) == ({}, None)
    for action in (table.close, table.shuffle, table.suspend, lambda: table.sit(1)):
        with refused("table_closed"):
            action()


@pytest.mark.parametrize("preset", ["mini", "full"])
@pytest.mark.parametrize("dealt", [False, True])
def test_closing_plays_out_a_coup_that_is_closed_to_bets(punto_banco, preset, dealt):
    table = punto_banco(preset)
    table.stake(seat=1, amount="100.00", spot="banker")
    table.close_bets()
    table.rig("2 K 3 6 7 A")
    if dealt:
        table.deal()

    table.close()

    assert table.balance("C1") == "1095.00"


@pytest.mark.parametrize(("cards", "balance"), [("2 9 3", "1000.00"), (BANKER_WINS, "1095.00")])
def test_closing_pays_a_physical_coup_if_complete_and_voids_it_if_not(punto_banco, cards, balance):
    table = punto_banco(shoe="physical")
    table.stake(seat=1, amount="100.00", spot="banker")
    table.close_bets()
    table.submit(cards)

    table.close()

    assert table.balance("C1") == balance


def test_a_table_opened_again_has_a_new_tenure_and_repeats_no_coup_id(punto_banco):
    table = punto_banco()
    table.play()
    table.close()

    table.open("ez", "500.00")
    table.new_shoe()

    assert (table.table.bank.number, table.bank(), table.coup) == (2, "500.00", "T1-2-1")
