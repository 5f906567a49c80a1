"""Who plays for how much: rules 1, 4 and 6."""

import pytest

from croupier.domain.games.banked.coup_events import CallJudged
from croupier.domain.table import seating
from croupier.domain.table.coup_events import StakeReturned
from support.banque_felt import ALL_TIE, BANK_WINS, LEFT_WINS, RIGHT_WINS, SIDES_WIN
from support.felt import refused


def returned(table):
    return [(back.customer, back.amount, back.cause) for back in table.events(StakeReturned)]


def judged(table):
    calls = table.events(CallJudged)
    return [(c.customer, c.standing, c.verdict) for c in calls if c.coup == table.coup]


def contest(table):
    """Seats 1 and 2 both call. Who plays?"""
    table.banco(2)
    table.banco(1)
    table.close_bets()
    (seat,) = table.stakes()
    return seat


@pytest.fixture
def after_a_lost_banco(banque):
    table = banque("100.00")
    table.banco(2)
    table.play(BANK_WINS)
    return table


def test_rule_1_five_sit_on_each_side_and_seat_0_is_the_bankers(banque):
    table = banque(seated=())
    with refused("seat_unavailable"):
        table.sit(0, customer="C1")
    for number in range(1, 11):
        table.account(f"C{number}")
        table.perform(seating.sit, f"C{number}", None, min)
    assert list(table.seats().values()) == [0, 1, 10, 2, 9, 3, 8, 4, 7, 5, 6]
    with refused("table_full"):
        table.sit(1, customer="C11")


def test_rule_1_play_goes_right_1_left_1_right_2_left_2(banque):
    table = banque(seated=range(1, 11))
    for seat in range(1, 11):
        table.stake(seat, "10")
    table.play(ALL_TIE)
    assert [int(w.customer[1:]) for w in table.last().wagers] == [1, 10, 2, 9, 3, 8, 4, 7, 5, 6]


def test_rule_1_bystanders_stake_what_the_seated_leave_in_order_of_arrival(banque):
    table = banque()
    for customer in "C21", "C22", "C23":
        table.stand_by(customer, "500")
    for customer, spot in ("C23", "left"), ("C22", "cheval"), ("C21", "right"):
        table.stake(customer, "200", spot)
    table.stake(9, "700")
    table.close_bets()
    assert table.waits_for() == ("deal", None)
    assert table.stakes() == {9: "700.00", "C21": "200.00", "C22": "100.00"}
    assert returned(table) == [("C23", 20000, "bystander"), ("C22", 10000, "bystander")]


def test_rule_4_the_seated_stake_on_their_own_side_or_a_cheval(banque):
    table = banque()
    for seat, spot in (1, "left"), (10, "right"):
        with refused("wrong_side"):
            table.stake(seat, "10", spot)
        table.stake(seat, "10", "cheval")
    with refused("banker_cannot_punt"):
        table.stake(0, "10")
    with refused("spot_not_offered"):
        table.stake(1, "10", "punter")
    assert table.stakes() == {1: "10.00", 10: "10.00"}


@pytest.mark.parametrize(
    ("cards", "net"), [(RIGHT_WINS, "0.01"), (LEFT_WINS, "-0.01"), (SIDES_WIN, "10.01")]
)
def test_rule_4_a_cheval_is_half_on_each_side_with_an_odd_unit_on_the_right(banque, cards, net):
    table = banque()
    table.stake(10, "10.01", "cheval")
    table.play(cards)
    assert table.nets() == {("C10", "cheval"): net}


def test_rule_4_cover_is_fixed_in_order_of_play_whenever_the_stakes_came(banque):
    table = banque(minimum="300")
    for seat in 9, 2, 10, 1:
        table.stake(seat, "400")
    table.close_bets()
    table.cover(0, accept=False)
    assert table.stakes() == {1: "400.00", 10: "400.00", 2: "200.00"}
    assert returned(table) == [("C9", 40000, "above_bank"), ("C2", 20000, "above_bank")]


def test_rule_4_a_trimmed_cheval_is_split_afresh(banque):
    table = banque()
    table.stake(1, "899.99")
    table.stake(10, "400", "cheval")
    table.play(RIGHT_WINS)
    assert table.nets()["C10", "cheval"] == "0.01"


def test_no_coup_is_dealt_without_a_stake(banque):
    with refused("no_stakes"):
        banque().close_bets()


def test_rule_6_banco_matches_the_bank_and_displaces_all_other_stakes(banque):
    table = banque(maximum="200")
    table.stake(1, "200")
    table.stake(9, "100")
    table.banco(9)
    table.close_bets()
    assert (table.stakes(), table.table.layout) == ({9: "1000.00"}, {"left": 100000})
    assert returned(table) == [("C1", 20000, "banco"), ("C9", 10000, "banco")]


def test_rule_6_only_a_seated_punter_with_the_whole_bank_may_call(banque):
    table = banque()
    table.stand_by("C21", "5000")
    table.cash_out(2, "4000.01")
    for code, *call in (
        ("not_seated", "C21"),
        ("banker_cannot_punt", 0),
        ("insufficient_stack", 2),
        ("call_not_offered", 1, "avec_la_table"),
    ):
        with refused(code):
            table.banco(*call)


def test_rule_6_a_call_that_is_withdrawn_or_no_longer_afforded_gives_way(banque):
    table = banque()
    for seat in 1, 10, 2:
        table.banco(seat)
    table.withdraw_call(1)
    table.cash_out(10)
    table.close_bets()
    assert judged(table) == [("C10", "seated", "cannot_afford"), ("C2", "seated", "granted")]


def test_rule_6_a_first_caller_a_cheval_plays_alone(banque):
    table = banque()
    table.banco(2)
    table.banco(10, "cheval")
    table.close_bets()
    assert judged(table) == [("C10", "seated", "granted"), ("C2", "seated", "outranked")]
    assert table.table.layout == {"cheval": 100000}


@pytest.mark.parametrize("second_call", ["banco", "cheval"])
def test_rule_6_the_first_caller_from_the_other_side_shares(banque, second_call):
    table = banque("1000.01")
    table.banco(9)
    table.banco(2, second_call)
    table.banco(10)
    table.close_bets()
    assert [verdict for *_, verdict in judged(table)] == ["granted", "shares", "outranked"]
    assert table.stakes() == {10: "500.00", 2: "500.01"}
    assert table.table.layout == {"left": 50000, "right": 50001}


def test_rule_6_a_bank_of_one_unit_is_not_shared(banque):
    table = banque("0.01")
    table.banco(10)
    table.banco(2)
    table.close_bets()
    assert table.stakes() == {10: "0.01"}


def test_rule_6_a_loser_has_priority_for_three_calls_running_ties_not_counted(after_a_lost_banco):
    table = after_a_lost_banco
    for cards in ALL_TIE, BANK_WINS, ALL_TIE, BANK_WINS:
        assert contest(table) == 2
        assert judged(table)[0] == ("C2", "suivi", "granted")
        table.play(cards)
    assert contest(table) == 1


def test_rule_6_priority_is_for_the_next_coup_only(after_a_lost_banco):
    table = after_a_lost_banco
    table.stake(1, "10")
    table.play(BANK_WINS)
    assert contest(table) == 1


def test_rule_6_priority_outlasts_a_void_coup_but_not_a_win(after_a_lost_banco):
    table = after_a_lost_banco
    assert contest(table) == 2
    table.void()
    assert contest(table) == 2
    table.play(SIDES_WIN)
    table.take_bank(0, "100")
    assert contest(table) == 1


def test_rule_6_a_cheval_caller_who_breaks_even_gains_no_priority(banque):
    table = banque()
    table.banco(2, "cheval")
    table.play(LEFT_WINS)
    assert contest(table) == 1


def test_rule_6_of_two_who_shared_only_the_loser_has_priority(banque):
    table = banque()
    table.banco(2)
    table.banco(9)
    table.play(RIGHT_WINS)
    for seat in 1, 2, 10, 9:
        table.banco(seat)
    table.close_bets()
    assert judged(table)[:2] == [("C9", "suivi", "granted"), ("C1", "seated", "shares")]


def test_rule_6_there_is_no_banco_against_an_open_bank(banque):
    with refused("bank_is_open"):
        banque(open_bank=True).banco(1)
