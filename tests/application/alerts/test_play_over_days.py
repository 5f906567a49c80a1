"""Patterns of play that no one day shows, and what it costs to look for them."""

from datetime import date, timedelta

import pytest

from croupier.application import commands as c
from croupier.application.alerts.lookup import find_alert
from croupier.domain.cards import DECK
from support.alerts import alerts, cage, deal_from, linked, naturals, physical
from support.physical_banked import all_stand, open_physical
from support.row_counts import plan_as_if_large, rows_read_afresh


def of_kind(house, kind):
    return [alert for alert in alerts(house) if alert["kind"] == kind]


def test_a_shoes_alert_appears_while_it_is_in_play_and_keeps_its_id(house):
    physical(house)
    customer, pack = house.seat(), list(DECK)
    house.bet(customer, "tie", "5.00")
    coups = deal_from(house, pack, 2)
    [early] = alerts(house)
    coups += deal_from(house, pack, 1)
    house.dealer.do(c.CloseBets(coup=house.coup()))
    house.dealer.do(c.SubmitCard(coup=house.coup(), card=pack[0]))

    found = find_alert(house.context, early["alert"])

    assert (found.id, [coup.id for coup in found.coups]) == ("20260314-factory_order-T1-1", coups)
    assert f"dealt {len(DECK) - len(pack)} cards" in found.alert.explanation
    assert [stake.customer for stake in found.coups[0].stakes] == [customer]


@pytest.mark.slow
def test_opposite_sides_in_38_of_40_coups_over_five_days_alert(house):
    physical(house)
    one, other, stranger = (house.seat(stack="5000.00") for _ in range(3))
    coups = []
    for day in range(5):
        bets = [
            (one, "player", "50.00"),
            (other, "banker", "50.00"),
            (stranger, "banker", "200.00"),
        ]
        coups += naturals(house, "PBPBPBPB"[day < 2 :], bets)
        naturals(house, "B" * (day < 2), [(one, "banker", "50.00"), (other, "banker", "50.00")])
        house.dealer.do(c.Stand(table="T1", customer=stranger))
        house.seat(stack="3000.00", customer=stranger)
        house.clock.advance(days=1)

    found = of_kind(house, "opposed_pair")

    assert [alert["alert"] for alert in found] == [
        f"202603{day}-opposed_pair-{one}.{other}" for day in (16, 17, 18)
    ]
    assert "38 of the 40 coups that both played, on 5 days" in found[-1]["explanation"]
    assert linked(found[-1]) == coups
    house.casino.rebuild()
    assert of_kind(house, "opposed_pair") == found


@pytest.mark.slow
def test_steady_losses_to_the_same_banker_alert(house):
    open_physical(house)
    coups = []
    for _ in range(3):
        assert of_kind(house, "one_way_losses") == []
        coups += [all_stand(house, "Kh Kd 6c 7s", stake="10.00") for _ in range(6)]
        house.clock.advance(days=1)

    [alert] = of_kind(house, "one_way_losses")

    assert (alert["customer"], linked(alert)) == ("C1 C2", coups)
    assert "C2 lost 180.00 to C1" in alert["explanation"]


@pytest.mark.slow
def test_wins_with_one_dealer_alert_and_the_same_wins_with_several_do_not(house):
    for table in ("T1", "T2"):
        physical(house, table)
    cheat, lucky, coups = house.seat("T1"), house.seat("T2"), []
    first = house.dealer
    for dealer in (first, house.casino.sign_in(house.hire("dealer"))):
        coups += naturals(house, "P" * 7, [(cheat, "player", "100.00")])
        if dealer is not first:
            house.supervisor.do(c.Assign(table="T2", post="dealer", staff=dealer.name))
        house.dealer = dealer
        naturals(house, "P" * 7, [(lucky, "player", "100.00")], "T2")
        house.dealer = first
        house.clock.advance(days=1)

    [alert] = of_kind(house, "dealer_win")

    assert (alert["alert"], linked(alert)) == (f"20260315-dealer_win-{cheat}.{first.name}", coups)
    assert "won 1,400.00 on stakes of 1,400.00 in 14 coups" in alert["explanation"]


def test_mispays_alert_if_they_keep_favouring_one_customer(house):
    physical(house)
    favoured, either_way, coups = house.seat(), house.seat(), []
    for errors in (("125", "125"), ("110", "90"), ("150", "110")):
        assert of_kind(house, "favouring_mispays") == []
        coups += naturals(house, "P", [(one, "player", "100.00") for one in (favoured, either_way)])
        for customer, paid in zip((favoured, either_way), errors, strict=True):
            house.dealer.do(c.RecordMispay(coup=coups[-1], customer=customer, paid=paid))
        house.clock.advance(days=1)

    [alert] = of_kind(house, "favouring_mispays")

    assert (alert["customer"], linked(alert)) == (favoured, coups)
    assert "in their favour, by 85.00 in all" in alert["explanation"]


def test_the_sums_are_the_same_however_the_log_is_read(house):
    """In batches that end inside a coup, all at once, and one gaming day at a time."""
    physical(house)
    one, other = house.seat(), house.seat()
    for _ in range(3):
        naturals(house, "PBP", [(one, "player", "50.00"), (other, "banker", "50.00")])
        house.bet(one, "tie", "5.00")
        house.dealer.do(c.CloseBets(coup=house.coup()))
        house.context.follower.catch_up()
        house.clock.advance(days=1)
        for card in ("9h", "2c", "Kd", "3s"):
            house.dealer.do(c.SubmitCard(coup=house.coup(), card=card))
        house.dealer.do(c.Settle(coup=house.coup()))
        house.context.follower.catch_up()

    risked = house.sql("SELECT at_risk FROM day_play WHERE customer = %s ORDER BY event", [one])
    assert risked == [(150_00,), (155_00,), (155_00,)]
    assert house.sql("SELECT opposed FROM day_pairs") == [(3,)] * 3
    assert house.casino.verify()["findings"] == []
    house.casino.end_days()
    assert house.casino.verify(day="2026-03-15")["findings"] == []


@pytest.mark.slow
def test_a_window_reads_no_more_rows_after_three_times_the_history(house):
    physical(house)
    one, other = (house.seat(stack="10000.00") for _ in range(2))
    idle, day, counts = house.customer(deposit=None), date(2026, 3, 14), []
    # Every third day has play, so both windows hold ten such days.
    for days in (12, 24):
        for _ in range(days):
            house.clock.advance(days=3)
            day += timedelta(days=3)
            bets = [(one, "player", "50.00"), (other, "banker", "50.00")]
            house.supervisor.do(c.RetireShoe(table="T1", reason="Change of cards"))
            house.new_shoe()
            [coup, *_] = naturals(house, "PPP", bets)
            house.dealer.do(c.RecordMispay(coup=coup, customer=one, paid="55"))
            cage(house, c.Deposit, idle, "9900.00")
            cage(house, c.Withdraw, idle, "9900.00", "cheque")
        kinds = {alert["kind"] for alert in alerts(house, day=day)}
        assert kinds >= {
            "structuring",
            "pass_through",
            "opposed_pair",
            "dealer_win",
            "favouring_mispays",
        }
        plan_as_if_large(house.database_url)
        counts.append(rows_read_afresh(house, lambda v, day=day: list(v.report("alerts", day=day))))
    short, long = counts

    assert short["day_result_rows"]
    assert long.total() <= 1.1 * short.total(), f"{short}, then {long}"
