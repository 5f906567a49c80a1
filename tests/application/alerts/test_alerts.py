"""Each kind of alert is planted through commands, beside an honest twin that raises nothing."""

import json
import subprocess

import pytest

from croupier.application import commands as c
from croupier.domain.cards import DECK
from croupier.domain.refusal import Refusal
from support.alerts import alerts, cage, deal_from, linked, mixed, naturals, next_shoe, physical
from support.cli import PROGRAM


def test_a_shoe_in_factory_order_alerts_and_a_shuffled_one_does_not(house):
    physical(house, "T1")
    physical(house, "T2")
    coups = deal_from(house, list(DECK), 3)
    deal_from(house, mixed(1), 3, "T2")

    [alert] = alerts(house)

    assert (alert["kind"], alert["table"], linked(alert)) == ("factory_order", "T1", coups)
    assert "begins Ac 2c 3c 4c" in alert["explanation"]
    assert alerts(house, table="T1", game="punto_banco", day="2026-03-14") == [alert]
    for other in ({"table": "T2"}, {"game": "banque"}, {"customer": "C1"}, {"since": "2026-03-15"}):
        assert alerts(house, **other) == []


def test_no_card_of_a_coup_in_play_reaches_an_alert(house):
    physical(house)
    pack = list(DECK)
    deal_from(house, pack, 1)
    coup = house.coup()
    house.dealer.do(c.CloseBets(coup=coup))
    for card in pack[:4]:
        house.dealer.do(c.SubmitCard(coup=coup, card=card))
    assert alerts(house) == []

    house.supervisor.do(c.VoidCoup(coup=coup, reason="The cards look ordered"))

    assert [alert["last_coup"] for alert in alerts(house)] == [coup]


def test_a_run_repeated_from_the_previous_shoe_alerts_even_on_the_next_day(house):
    physical(house)
    deal_from(house, mixed(1), 4)
    next_shoe(house)
    deal_from(house, mixed(2), 4)
    assert alerts(house) == []

    house.clock.advance(days=1)
    next_shoe(house)
    deal_from(house, mixed(3), 1)
    coups = deal_from(house, mixed(2)[3:], 3)

    [alert] = alerts(house, day="2026-03-15")
    assert (alert["kind"], linked(alert)) == ("repeated_run", coups)
    assert "repeated from shoe T1-2" in alert["explanation"]


def test_a_shoe_is_compared_with_the_one_whose_cards_it_reuses(house):
    physical(house, "T1")
    deal_from(house, mixed(1), 3)
    next_shoe(house)
    house.open_table("T2", shoe="physical", burn=False)
    house.dealer.do(c.LoadShoe(table="T2", serial="A", shuffled_by="hand", reuses="T1-1"))
    deal_from(house, mixed(1), 3, "T2")

    assert [(a["kind"], a["table"]) for a in alerts(house)] == [("repeated_run", "T2")]


def test_burned_cards_count_towards_more_copies_than_the_decks_hold(house):
    physical(house, decks=2, burn=True)
    house.dealer.do(c.SubmitCard(coup=house.coup(), card="9h"))
    first = house.deal(cards="9h 2c Kd 3s")
    assert alerts(house) == []

    house.dealer.do(c.BurnCard(table="T1", card="9h", reason="Exposed"))
    second = house.deal(cards="8d 2d Qs 4s")

    [alert] = alerts(house)
    assert (alert["kind"], linked(alert)) == ("excess_copies", [first, second])
    assert "3 copies of 9h" in alert["explanation"]


def test_a_run_across_the_cut_off_alerts_on_the_day_that_completes_it(house):
    physical(house)
    pack = list(DECK)
    coups = deal_from(house, pack, 1)
    house.clock.advance(days=1)
    coups += deal_from(house, pack, 1)
    house.clock.advance(days=1)
    deal_from(house, mixed(1), 1)

    assert [(a["gaming_day"], linked(a)) for a in alerts(house)] == [("2026-03-15", coups)]


def test_covering_both_sides_alerts_alone_and_as_a_pair(house):
    physical(house)
    alone, one, other, honest = (house.seat(stack="5000.00") for _ in range(4))
    bets = [(alone, "player", "50.00"), (alone, "banker", "50.00"), (honest, "banker", "100.00")]
    bets += [(one, "player", "500.00"), (other, "banker", "475.00")]
    coups = naturals(house, "PBPB", bets)
    assert alerts(house) == []

    coups += naturals(house, "BPBPBP", bets)

    solo, pair = alerts(house)
    assert (solo["kind"], solo["customer"], linked(solo)) == ("both_sides", alone, coups)
    assert (pair["kind"], pair["customer"]) == ("both_sides_pair", f"{one} {other}")
    assert "10 of the 10 coups that both played, staking 9,750.00" in pair["explanation"]
    assert alerts(house, customer=other) == [pair]


def test_large_cash_with_little_play_alerts_once_the_customer_leaves(house):
    physical(house)
    idle, player, wired = (house.customer(deposit=None) for _ in range(3))
    for customer, tender in ((idle, "cash"), (player, "cash"), (wired, "wire")):
        cage(house, c.Deposit, customer, "9000.00", tender)
        house.seat(stack="9000.00", customer=customer)
    coups = naturals(house, "PB", [(idle, "player", "50.00"), (player, "player", "1000.00")])
    assert alerts(house) == []

    for customer in (idle, player, wired):
        house.dealer.do(c.Stand(table="T1", customer=customer))
        cage(house, c.Withdraw, customer, "9000.00", "cheque")

    [alert] = alerts(house, table="T1")
    assert (alert["kind"], alert["customer"], linked(alert)) == ("little_play", idle, coups)
    assert "9,000.00 in cash, put 100.00 at risk in 2 coups" in alert["explanation"]
    assert alerts(house, threshold="9000.01") == []


def test_cash_played_after_the_cut_off_or_keyed_in_error_is_no_alert(house):
    physical(house)
    late_comer, miskeyed, absent = (house.customer(deposit=None) for _ in range(3))
    cage(house, c.Deposit, late_comer, "6000.00")
    cage(house, c.Deposit, absent, "6000.00")
    transfer = cage(house, c.Deposit, miskeyed, "60000.00")["transfer"]
    asked = house.cashier.do(c.RequestReversal(transfer=transfer, reason="Keyed in error"))
    house.compliance.do(c.Approve(correction=asked["correction"]))
    house.clock.advance(days=1)
    house.seat(stack="6000.00", customer=late_comer)
    naturals(house, "PB", [(late_comer, "banker", "1000.00")])

    assert [(a["customer"], a["coups"]) for a in alerts(house)] == [(absent, [])]
    house.agreed(house.supervisor.do(c.RequestUndo(correction=asked["correction"], reason="Right")))
    assert {a["customer"] for a in alerts(house)} == {absent, miskeyed}


def test_a_win_far_outside_expectation_alerts_for_the_customer_and_the_table(house):
    physical(house, "T1")
    physical(house, "T2")
    cheat, lucky = house.seat("T1"), house.seat("T2")
    coups = naturals(house, "P" * 14, [(cheat, "player", "100.00")])
    naturals(house, "PPPBPPPPPBPPPP", [(lucky, "player", "100.00")], "T2")

    customer, table = alerts(house)

    assert (customer["kind"], customer["customer"]) == ("customer_win", cheat)
    assert (table["kind"], table["table"], linked(table)) == ("table_win", "T1", coups)
    # Player's house edge is 1.2351%.
    figures = "1,400.00 on stakes of 1,400.00 in 14 coups, against an expected"
    assert f"won {figures} loss of 17.29" in customer["explanation"]
    assert f"lost {figures} win of 17.29" in table["explanation"]


def test_expectation_follows_the_rules_under_which_each_coup_was_played(house):
    physical(house)
    customer = house.seat()
    naturals(house, "B" * 15, [(customer, "banker", "100.00")])
    before = alerts(house)
    house.supervisor.do(c.RetireShoe(table="T1", reason="New rules"))
    house.supervisor.do(c.ChangeRules(table="T1", rules={"commission_percent": "0"}))

    assert len(before) == 2
    assert alerts(house) == before


def test_repeated_late_bets_alert_but_retries_and_other_refusals_do_not(house):
    house.open_table(maximum="500.00")
    house.new_shoe()
    late, once = house.seat(), house.seat()
    coups = []
    for _ in range(3):
        with pytest.raises(Refusal, match="at most"):
            house.bet(once, "player", "600.00")
        coups.append(house.deal())
        for customer, coup in ((late, coups[-1]), (once, coups[0])):
            with pytest.raises(Refusal, match="has closed"):
                house.dealer.do(c.PlaceBet(coup=coup, customer=customer, spot="tie", amount="5"))

    [alert] = alerts(house)

    assert (alert["kind"], alert["customer"], linked(alert)) == ("late_bets", late, coups)


@pytest.mark.slow
def test_only_compliance_reads_alerts_on_the_command_line(house):
    physical(house)
    coups = deal_from(house, list(DECK), 2)

    def read(role):
        command = [PROGRAM, "report", "alerts", "--format", "json"]
        return subprocess.run(command, env=house.environment(role), capture_output=True, text=True)

    assert [linked(alert) for alert in json.loads(read("compliance").stdout)] == [coups]
    refused = read("supervisor")
    assert (refused.returncode != 0, refused.stdout) == (True, "")
