"""Who plays against the bank, and for how much: rules 2, 3 and 4."""

import pytest

from croupier.domain.games.banked.coup_events import BankExceeded, CoverDecided
from croupier.domain.table.game import Turn
from support.banked_felt import BANKER_WINS, PUNTERS_WIN, TIE
from support.felt import refused


def stake_all(table, stakes):
    for seat, amount in stakes.items():
        table.stake(seat, amount)


def lose_banco(table, seat, call="banco"):
    table.banco(seat, call)
    table.play(BANKER_WINS)


def first_of(table, *callers):
    for seat in callers:
        table.banco(seat)
    table.close_bets()
    return table.holder()


def test_rule_2_banco_plays_alone_whatever_the_maximum_stake(chemin_de_fer, preset):
    table = chemin_de_fer(preset, maximum="30.00")
    stake_all(table, {2: "30.00", 3: "10.00"})
    table.banco(3)
    table.close_bets()

    assert (table.stakes(), table.holder()) == ({3: "100.00"}, "C3")
    assert table.returned() == [("C2", "30.00", "banco"), ("C3", "10.00", "banco")]


def test_rule_2_banco_needs_the_whole_bank_at_the_call_and_the_close(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.cash_out(2, "900.01")
    with refused("insufficient_stack"):
        table.banco(2)
    table.banco(3)
    table.cash_out(3, "900.01")
    with refused("no_stakes"):
        table.close_bets()
    table.cash_out(4, "900.00")
    table.stake(4, "60.00")
    first_of(table, 4)

    assert table.verdicts() == [("C3", "seated", "cannot_afford"), ("C4", "seated", "granted")]


def test_rule_2_the_first_seated_caller_from_the_banker_has_it(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=3)
    first_of(table, 2, 1, 4)

    assert table.verdicts() == [
        ("C4", "seated", "granted"),
        ("C1", "seated", "outranked"),
        ("C2", "seated", "outranked"),
    ]


def test_rule_2_a_call_is_made_once_and_may_be_withdrawn_until_the_close(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.banco(2)
    with refused("already_called"):
        table.banco(2)
    table.withdraw_call(2)
    with refused("no_such_call"):
        table.withdraw_call(2)

    assert first_of(table, 3) == "C3"
    for action in (table.withdraw_call, table.banco):
        with refused("betting_closed"):
            action(3)


def test_rule_2_suivi_comes_first_where_the_rules_allow(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    lose_banco(table, 4)

    assert first_of(table, 2, 4) == {"club": "C2", "casino": "C4"}[preset]


@pytest.mark.parametrize(
    ("between", "holder"),
    [
        pytest.param(lambda t: (t.stake(3, "1.00"), t.play(TIE)), "C4", id="a tie"),
        pytest.param(lambda t: (t.stake(3, "1.00"), t.void()), "C4", id="a void coup"),
        pytest.param(lambda t: (t.retire_shoe(), t.new_shoe()), "C4", id="a shuffle"),
        pytest.param(lambda t: (t.stake(4, "1.00"), t.play(BANKER_WINS)), "C3", id="a decision"),
        pytest.param(lambda t: (t.pass_bank(1), t.take_bank(2)), "C3", id="another banker"),
        pytest.param(
            lambda t: (t.retire_shoe(), t.change_rules(suivi=False), t.new_shoe()),
            "C3",
            id="rules without it",
        ),
    ],
)
def test_rule_2_suivi_rests_on_the_last_decided_coup_of_this_bank(chemin_de_fer, between, holder):
    table = chemin_de_fer("casino")
    lose_banco(table, 4)
    between(table)

    assert first_of(table, 3, 4) == holder


def test_rule_2_the_whole_order_of_priority(chemin_de_fer):
    table = chemin_de_fer("casino")
    for customer in ("C23", "C22", "C21"):
        table.stand_by(customer, "1000.00")
    lose_banco(table, "C21")
    table.banco(2, "avec_la_table")
    first_of(table, "C22", "C23", 4, "C21")

    assert table.verdicts() == [
        ("C21", "suivi", "granted"),
        ("C4", "seated", "outranked"),
        ("C23", "bystander", "outranked"),
        ("C22", "bystander", "outranked"),
        ("C2", "avec_la_table", "outranked"),
    ]


def test_rule_2_the_club_has_only_the_seated_banco(chemin_de_fer):
    table = chemin_de_fer("club")
    table.stand_by("C21", "1000.00")
    with refused("not_seated"):
        table.banco("C21")
    for call in ("avec_la_table", "cheval"):
        with refused("call_not_offered"):
            table.banco(2, call)


def test_rule_2_avec_la_table_stakes_half_and_others_fill_the_rest(chemin_de_fer):
    table = chemin_de_fer("casino", bank="100.01")
    stake_all(table, {2: "40.00", 3: "40.00", 4: "5.00"})
    table.banco(4, "avec_la_table")
    table.close_bets()

    assert table.stakes() == {2: "40.00", 3: "10.00", 4: "50.01"}
    assert table.turn() == Turn("deal")


def test_rule_2_avec_la_table_holds_the_cards_and_earns_no_suivi(chemin_de_fer):
    table = chemin_de_fer("casino")
    table.stake(2, "50.00")
    table.banco(4, "avec_la_table")
    table.close_bets()
    assert table.holder() == "C4"
    table.play(BANKER_WINS)

    assert first_of(table, 3, 4) == "C3"


def test_rule_2_a_banco_that_rides_is_still_a_banco(chemin_de_fer):
    table = chemin_de_fer("casino", ties="ride")
    table.banco(4)
    table.play(TIE)
    table.play(BANKER_WINS)

    assert first_of(table, 3, 4) == "C4"


def test_rule_3_stakes_keep_to_the_limits_and_the_banker_has_none(chemin_de_fer, preset):
    table = chemin_de_fer(preset, minimum="5.00", maximum="50.00")
    with refused("bet_below_minimum"):
        table.stake(2, "4.99")
    with refused("bet_above_maximum"):
        table.stake(2, "50.01")
    with refused("banker_cannot_punt"):
        table.stake(1, "5.00")
    with refused("banker_cannot_punt"):
        table.banco(1)


def test_rule_3_bystanders_fill_what_the_seated_leave_in_order_of_arrival(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    for customer in ("C23", "C21", "C22"):
        table.stand_by(customer, "100.00")
    stake_all(table, {"C22": "30.00", "C21": "30.00", "C23": "30.00", 4: "60.00"})
    table.close_bets()

    assert table.stakes() == {4: "60.00", "C23": "30.00", "C21": "10.00"}
    assert table.returned() == [("C22", "30.00", "bystander"), ("C21", "20.00", "bystander")]
    assert table.events(BankExceeded) == []


def test_rule_3_the_banker_may_raise_to_match_the_seated_exactly(chemin_de_fer, preset):
    table = chemin_de_fer(preset, maximum_bank="150.00")
    table.cash_out(1, "850.00")
    table.stand_by("C21", "100.00")
    stake_all(table, {"C21": "10.00", 2: "90.00", 3: "60.00"})
    table.close_bets()
    assert table.turn() == Turn("cover", "C1")
    with refused("cover_undecided"):
        table.deal()
    with refused("not_your_turn"):
        table.cover(2)
    table.cover(1)

    assert (table.bank(), table.stack(1)) == ("150.00", "0.00")
    assert table.stakes() == {2: "90.00", 3: "60.00"}


@pytest.mark.parametrize(
    ("maximum", "cashed", "why"),
    [("149.99", "1.00", "above_maximum"), (None, "850.01", "stack_too_small")],
)
def test_rule_3_a_raise_stays_within_stack_and_maximum(chemin_de_fer, preset, maximum, cashed, why):
    table = chemin_de_fer(preset, maximum_bank=maximum)
    table.cash_out(1, cashed)
    stake_all(table, {2: "90.00", 3: "60.00"})
    table.close_bets()

    assert (table.last(BankExceeded).choice, table.stakes()) == (why, {2: "90.00", 3: "10.00"})


def test_rule_3_a_banker_who_has_cashed_out_since_the_close_cannot_raise(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.stake(2, "150.00")
    table.close_bets()
    table.cash_out(1)
    with refused("insufficient_stack"):
        table.cover(1)
    table.play_for(1)

    assert (table.stakes(), table.last(CoverDecided).by_dealer) == ({2: "100.00"}, True)


def test_rule_3_the_excess_comes_off_in_reverse_order_of_play(chemin_de_fer, preset):
    table = chemin_de_fer(preset, banker=3)
    stake_all(table, {2: "30.00", 1: "60.00", 4: "60.00"})
    table.close_bets()
    table.cover(3, accept=False)

    assert table.stakes() == {4: "60.00", 1: "40.00"}
    assert table.returned() == [("C2", "30.00", "above_bank"), ("C1", "20.00", "above_bank")]


def test_a_trimmed_stake_plays_even_below_the_minimum(chemin_de_fer, preset):
    table = chemin_de_fer(preset, minimum="10.00")
    stake_all(table, {2: "99.99", 3: "10.00"})
    table.play(PUNTERS_WIN)

    assert table.nets() == {("C2", "punter"): "99.99", ("C3", "punter"): "0.01"}


def test_no_coup_is_dealt_without_a_stake(chemin_de_fer, preset):
    table = chemin_de_fer(preset)
    table.stake(2, "1.00")
    table.take_back(2)
    with refused("no_stakes"):
        table.close_bets()


@pytest.mark.parametrize(
    ("stakes", "holder"),
    [
        pytest.param({4: "10.00", 2: "20.00"}, "C2", id="the largest"),
        pytest.param({4: "60.00", 1: "500.00"}, "C4", id="after trimming"),
        pytest.param({1: "20.00", 4: "20.00"}, "C4", id="the earlier among equals"),
        pytest.param({"C21": "21.00", 4: "20.00"}, "C21", id="a bystander's too"),
    ],
)
def test_rule_4_the_largest_stake_holds_the_hand(chemin_de_fer, preset, stakes, holder):
    table = chemin_de_fer(preset, banker=3, maximum_bank="100.00")
    table.stand_by("C21", "100.00")
    stake_all(table, stakes)
    table.close_bets()

    assert (table.holder(), table.holder("banker")) == (holder, "C3")
