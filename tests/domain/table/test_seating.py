import pytest

from croupier.domain.table import seating
from support.felt import PLAYER_WINS, refused

GOING = pytest.mark.parametrize("way", ["stand", "exclude"])


def test_a_customer_takes_the_seat_asked_for_or_the_first_free_one(punto_banco):
    table = punto_banco(seats=3, seated=(1, 3))
    with refused("seat_unavailable", "the free seats are 2"):
        table.sit(3, customer="C8")
    with refused("already_seated"):
        table.sit(2, customer="C1")
    table.sit(None, customer="C8")

    assert table.who(2) == "C8"
    with refused("table_full", "bystander"):
        table.sit(None, customer="C9")


def test_a_bystander_plays_and_may_sit_once_their_stake_is_decided(punto_banco):
    table = punto_banco()
    table.stand_by("C21", stack="50.00")
    with refused("already_at_table"):
        table.stand_by("C21")
    table.stake(seat="C21", amount="20.00", spot="player")
    with refused("stake_in_play"):
        table.sit(4, customer="C21")
    table.play(PLAYER_WINS)

    table.sit(4, customer="C21")

    assert (table.stack(4), table.account(4).tables) == ("70.00", ["T1"])


def test_a_customer_cashes_out_part_or_all_of_the_stack_but_no_stake(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")
    with refused("insufficient_stack"):
        table.cash_out(1, "900.01")
    with refused("bad_amount"):
        table.perform(seating.cash_out, "C1", 0)
    table.cash_out(1, "400.00")
    table.cash_out(1)

    assert (table.balance(1), table.stack(1), table.stakes()) == ("900.00", "0.00", {1: "100.00"})
    with refused("insufficient_stack", "empty"):
        table.cash_out(1)


@GOING
def test_one_who_goes_before_the_close_takes_their_bets_with_them(punto_banco, way):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")

    getattr(table, way)(1)

    assert (table.balance("C1"), table.account("C1").tables, table.stakes()) == ("1000.00", [], {})


@GOING
def test_one_who_goes_after_the_close_is_paid_into_their_account(punto_banco, way):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")
    table.close_bets()
    getattr(table, way)(1)
    assert (table.balance("C1"), table.stakes()) == ("900.00", {1: "100.00"})

    table.play(PLAYER_WINS)

    assert (table.balance("C1"), table.account("C1").tables) == ("1100.00", [])


def test_a_seat_stays_taken_until_its_stake_is_decided(punto_banco):
    table = punto_banco()
    table.stake(seat=1, amount="100.00", spot="player")
    table.close_bets()
    table.stand(1)

    with refused("seat_unavailable"):
        table.sit(1, customer="C8")
    with refused("stake_in_play"):
        table.sit(4, customer="C1")


def test_an_excluded_customers_new_bets_are_refused(punto_banco):
    table = punto_banco()
    table.exclude(1)

    with refused("customer_excluded"):
        table.stake(seat=1, amount="5.00", spot="player")
