"""Who holds the bank, and what goes into and out of it: rules 1, 6, 7 and 8."""

import pytest

from croupier.domain.games.banked.tenure_events import BankGaraged
from croupier.domain.table import seating
from croupier.domain.table.coup_events import CagnotteTaken
from croupier.domain.table.floor_events import CustomerJoined, TenureBegun, TenureEnded
from croupier.domain.table.game import Turn
from support.banked_felt import BANKER_WINS, PUNTERS_WIN, TIE
from support.felt import EUR, refused


def coup(table, cards, seat=2, amount="20.00"):
    table.stake(seat, amount)
    table.play(cards)


def test_rule_1_seats_are_drawn_by_lot(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    with refused("seats_by_lot"):
        table.perform(seating.sit, "C9", 9, min)
    table.account("C9")
    table.perform(seating.sit, "C9", None, lambda free: free[1])

    assert table.last(CustomerJoined) == CustomerJoined(customer="C9", seat=6, by_lot=True)


def test_rule_1_the_first_seat_banks_first_within_the_limits(chemin_de_fer, preset):
    table = chemin_de_fer(
        preset, banker=None, seated=(5, 2, 7), minimum_bank="50.00", maximum_bank="2000.00"
    )
    table.offer_bank()
    with refused("not_your_turn"):
        table.take_bank(5, "100.00")
    for amount, code in [
        (None, "amount_needed"),
        ("49.99", "bank_below_minimum"),
        ("2000.01", "bank_above_maximum"),
        ("1000.01", "insufficient_stack"),
    ]:
        with refused(code):
            table.take_bank(2, amount)
    table.take_bank(2, "50.00")

    assert (table.banker(), table.bank(), table.stack(2)) == ("C2", "50.00", "950.00")
    with refused("bank_not_vacant"):
        table.offer_bank()


def test_rule_1_the_banker_adds_only_between_coups(chemin_de_fer, preset):
    table = chemin_de_fer(preset, maximum_bank="200.00")
    table.add_to_bank(1, "50.00")
    with refused("bank_above_maximum"):
        table.add_to_bank(1, "50.01")
    with refused("not_the_banker"):
        table.add_to_bank(2, "1.00")
    for step in (lambda: table.stake(2, "20.00"), table.close_bets):
        step()
        with refused("coup_in_play"):
            table.add_to_bank(1, "1.00")

    assert (table.bank(), table.stack(1)) == ("150.00", "850.00")


def test_rule_1_winnings_stay_in_the_bank_until_the_banker_passes(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    coup(table, BANKER_WINS)
    table.cash_out(1)
    assert table.balance(1) == "900.00"
    table.pass_bank(1)

    assert table.stack(1) == {"club": "120.00", "casino": "119.00"}[preset]


def test_rule_1_what_exceeds_the_maximum_bank_is_garaged(chemin_de_fer, preset):
    table = chemin_de_fer(preset, maximum_bank="110.00")
    coup(table, BANKER_WINS)

    assert table.bank() == "110.00"
    assert table.stack(1) == {"club": "910.00", "casino": "909.00"}[preset]


def test_rule_1_a_lower_maximum_garages_a_running_bank(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.retire_shoe()
    table.change_rules(maximum_bank="70.00")

    assert (table.bank(), table.last(BankGaraged).amount) == ("70.00", 3000)


def test_rule_6_punters_are_paid_evens_and_the_bank_moves_on(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.stake(3, "30.00")
    coup(table, PUNTERS_WIN, seat=4)

    assert [table.stack(seat) for seat in (1, 3, 4)] == ["950.00", "1030.00", "1020.00"]
    assert (table.last(TenureEnded).ended_by, table.last(TenureEnded).closing) == ("lost", 5000)
    assert (table.offered(), table.last().levy) == (("C2", "fresh"), 0)


def test_rule_6_the_bank_goes_round_from_the_last_seat_to_the_first(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=4, seats=4)
    coup(table, PUNTERS_WIN)

    assert table.offered() == ("C1", "fresh")


def test_rule_6_lost_stakes_join_the_bank_less_the_cagnotte(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.stake(3, "40.00")
    coup(table, BANKER_WINS)

    assert (table.banker(), table.bank()) == ("C1", {"club": "160.00", "casino": "157.00"}[preset])


def test_rule_6_on_a_tie_the_banker_stays(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    coup(table, TIE)

    assert (table.banker(), table.bank()) == ("C1", "100.00")
    assert table.stakes() == {"club": {2: "20.00"}, "casino": {}}[preset]


@pytest.mark.parametrize(
    ("win", "rules", "cagnotte"),
    [
        ("0.99", {}, "0.00"),
        ("1.00", {}, "0.10"),
        ("2.99", {}, "0.10"),
        ("3.00", {}, "0.20"),
        ("30.00", {"cagnotte_step": "1.00"}, "2.00"),
        ("0.07", {"cagnotte_percent": "100"}, "0.07"),
    ],
)
def test_the_cagnotte_rounds_halves_up_and_never_exceeds_the_win(
    chemin_de_fer, win, rules, cagnotte
):
    table = chemin_de_fer("casino", **rules)
    coup(table, BANKER_WINS, amount=win)

    assert EUR.plain(sum(taken.amount for taken in table.events(CagnotteTaken))) == cagnotte


@pytest.fixture
def riding(chemin_de_fer, preset):
    table = chemin_de_fer(preset, ties="ride")
    table.stake(3, "40.00")
    coup(table, TIE)
    return table


def test_rule_7_nobody_adds_withdraws_or_passes_while_stakes_ride(riding):
    for action, *arguments in [
        (riding.stake, 2, "1.00"),
        (riding.stake, 4, "1.00"),
        (riding.take_back, 2),
        (riding.banco, 4),
        (riding.add_to_bank, 1, "1.00"),
        (riding.pass_bank, 1),
    ]:
        with refused("stakes_ride"):
            action(*arguments)

    assert riding.turn() == Turn("close_bets")


def test_rule_7_stakes_ride_until_they_are_decided(riding):
    riding.play(TIE)
    assert riding.stakes() == {2: "20.00", 3: "40.00"}
    riding.play(BANKER_WINS)

    assert riding.nets() == {("C2", "punter"): "-20.00", ("C3", "punter"): "-40.00"}
    assert riding.turn() == Turn("bet")


def test_rule_7_the_rules_do_not_change_while_stakes_ride(riding):
    riding.retire_shoe()
    with refused("stakes_ride"):
        riding.change_rules(ties="return")


def test_rule_7_the_dealer_plays_for_those_who_have_gone(riding):
    riding.stand(3)
    riding.exclude(1)
    riding.close_bets()
    riding.deal("K K 5 6 2")
    riding.settle()

    assert riding.hands() == {"punter": "K 5 2", "banker": "K 6"}
    assert [riding.balance(gone) for gone in ("C1", "C3")] == ["940.00", "1040.00"]


def test_rule_7_a_suspension_leaves_riding_stakes_where_they_are(riding):
    riding.suspend()
    riding.resume()

    assert riding.stakes() == {2: "20.00", 3: "40.00"}


@pytest.mark.parametrize(("way", "cause"), [("void", "void"), ("close", "table_closed")])
def test_rule_7_a_void_coup_or_closing_returns_riding_stakes(riding, way, cause):
    getattr(riding, way)()

    assert riding.returned() == [("C2", "20.00", cause), ("C3", "40.00", cause)]
    assert not riding.table.stakes_in_play


def test_rule_8_the_first_other_seat_willing_takes_la_suite(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.cash_out(2, "900.01")
    table.pass_bank(1)
    table.decline_bank(3)
    with refused("wrong_amount", "100.00"):
        table.take_bank(4, "99.00")
    table.take_bank(4)

    assert table.skipped() == [(2, "cannot_afford"), (3, "declined")]
    assert (table.banker(), table.bank(), table.stack(1)) == ("C4", "100.00", "1000.00")
    assert table.last(TenureEnded).ended_by == "passed"
    assert table.last(TenureBegun).acquired_by == "suite"


def test_rule_8_if_nobody_will_the_next_seat_opens_a_fresh_bank(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=2)
    table.pass_bank(2)
    for seat in (3, 4, 1):
        table.decline_bank(seat)
    assert table.offered() == ("C3", "fresh")
    table.take_bank(3, "7.00")

    assert (table.bank(), table.last(TenureBegun).acquired_by) == ("7.00", "rotation")


@pytest.mark.parametrize(
    ("takers", "after"),
    [
        ((8,), {"club": "C9", "casino": "C5"}),
        ((5,), {"club": "C8", "casino": "C5"}),
        ((5, 8), {"club": "C9", "casino": "C5"}),
    ],
)
def test_rule_8_where_the_rotation_resumes_when_a_passed_bank_falls(
    chemin_de_fer, preset, takers, after
):
    table = chemin_de_fer(preset, banker=4, seated=(4, 5, 8, 9))
    for taker in takers:
        table.pass_bank(table.banker())
        if table.offered()[0] != table.who(taker):
            table.decline_bank(5)
        table.take_bank(taker)
    coup(table, PUNTERS_WIN, seat=4)

    assert table.offered() == (after[preset], "fresh")


def test_rule_8_the_banker_may_withdraw_until_bets_close(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.stake(3, "20.00")
    table.banco(4)
    table.pass_bank(1)
    assert (table.stack(3), table.last().coup) == ("1000.00", "T1-1-1")
    table.take_bank(2)
    table.stake(3, "20.00")
    table.close_bets()

    assert table.stakes() == {3: "20.00"}
    with refused("coup_in_play"):
        table.pass_bank(2)


def test_the_log_says_why_each_seat_was_skipped(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=None, seated=(2, 3, 4, 5, 6), minimum_bank="50.00")
    table.cash_out(2, "950.01")
    table.offer_bank()
    table.decline_bank(3)
    table.decline_bank(4, by_dealer=True)
    table.stand(5)

    reasons = ["empty", "cannot_afford", "declined", "absent", "left"]
    assert table.skipped() == list(enumerate(reasons, 1))
    assert table.turn() == Turn("take_bank", "C6")


def test_with_nobody_to_bank_the_table_waits(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=None, seated=(1,))
    table.stand_by("C21", "1000.00")
    table.offer_bank()
    table.decline_bank(1)

    assert table.turn() == Turn("offer_bank")
    with refused("no_bank"):
        table.stake(1, "1.00")
    table.offer_bank()
    assert table.offered() == ("C1", "fresh")
