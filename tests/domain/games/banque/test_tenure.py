"""Who banks and for how long: rules 2 and 3, and the open bank of rule 5."""

import pytest

from croupier.domain.games.banked.coup_events import BankExceeded, CoverDecided
from croupier.domain.games.banked.tenure_events import BankToppedUp, OfferPassedOver
from croupier.domain.games.banque.actions import MAX_BIDS
from croupier.domain.games.banque.events import BidJudged
from croupier.domain.table.floor_events import TenureBegun, TenureEnded
from croupier.domain.table.shoe_events import ShoeRetired
from support.banque_felt import ALL_TIE, BANK_WINS, SIDES_WIN
from support.felt import refused


@pytest.fixture
def auction(vacant):
    table = vacant(minimum_bank="100", maximum_bank="3000")
    table.offer_bank()
    return table


def verdicts(table):
    return [(bid.customer, bid.verdict) for bid in table.events(BidJudged)]


def acquired(table):
    begun = table.last(TenureBegun)
    return begun.banker, begun.acquired_by, table.bank()


def run_out(table):
    table.stake(1, "950.00")
    table.play(SIDES_WIN)


def test_rule_2_the_auction_goes_to_the_most_and_the_earlier_among_equals(auction):
    for seat, amount in (1, "500"), (9, "800"), (2, "800"), (10, "600"):
        auction.bid(seat, amount)
    auction.close_auction()
    assert verdicts(auction) == [("C9", "won"), *((c, "outbid") for c in ("C2", "C10", "C1"))]
    assert acquired(auction) == ("C9", "auction", "800.00")
    assert (auction.seats()["C9"], auction.stack("C9")) == (0, "4200.00")


def test_rule_2_an_open_bid_starts_at_the_best_bid_and_beats_any_plain_one(auction):
    auction.bid(1, "800")
    with refused("bid_too_low", "800.00"):
        auction.bid(2, "799.99", open_bank=True)
    auction.bid(2, "800", open_bank=True)
    auction.bid(10, "800", open_bank=True)
    auction.win_auction(1, "3000")
    assert acquired(auction) == ("C2", "auction", "800.00")
    assert auction.table.bank.open


def test_rule_2_a_bid_not_in_the_stack_at_the_close_is_passed_over(auction):
    auction.bid(1, "800")
    auction.cash_out(1, "4200.01")
    auction.win_auction(2, "500")
    assert verdicts(auction) == [("C1", "not_in_stack"), ("C2", "won")]


def test_rule_2_a_bid_keeps_to_the_stack_and_the_limits(auction):
    with refused("bank_below_minimum"):
        auction.bid(1, "99.99")
    with refused("bank_above_maximum"):
        auction.bid(1, "3000.01")
    with refused("insufficient_stack"):
        auction.bid(1, "5000.01", open_bank=True)
    with refused("no_bids"):
        auction.close_auction()
    auction.win_auction(1, "5000", open_bank=True)
    assert auction.bank() == "5000.00"
    with refused("no_auction"):
        auction.bid(2, "500")


def test_rule_2_bids_are_held_to_the_limits_at_the_close(auction):
    auction.bid(1, "3000")
    auction.change_rules(maximum_bank="2000")
    auction.win_auction(2, "500")
    assert verdicts(auction) == [("C1", "outside_limits"), ("C2", "won")]


def test_an_auction_takes_only_so_many_bids(auction):
    for _ in range(MAX_BIDS):
        auction.bid(1, "100")
    with refused("too_many_bids"):
        auction.bid(2, "200")


def test_rule_2_a_seated_winner_swaps_seats_with_the_last_banker(banque):
    table = banque()
    table.retire_shoe()
    table.win_auction(9, "500")
    assert (table.seats()["C9"], table.seats()["C20"]) == (0, 9)
    table.new_shoe()
    table.retire_shoe()
    seats = table.seats()
    table.win_auction("C9", "500")
    assert table.seats() == seats


@pytest.mark.parametrize(("seated", "seat"), [((1, 2), 10), (range(1, 11), None)])
def test_rule_2_a_bystander_who_wins_moves_the_last_banker_to_any_free_seat(banque, seated, seat):
    table = banque(seated=seated)
    table.retire_shoe()
    table.stand_by("C21", "500")
    table.win_auction("C21", "500")
    assert (table.seats()["C21"], table.seats()["C20"]) == (0, seat)


@pytest.mark.parametrize("open_bank", [False, True])
def test_rule_2_every_auction_retires_the_shoe_and_the_next_is_made_after_it(
    banque, preset, open_bank
):
    table = banque(seated=())
    table.pass_bank(0)
    assert table.last(ShoeRetired).cause == "auction"
    with refused("no_bank"):
        table.shuffle()
    table.win_auction("C20", "500", open_bank)
    table.new_shoe()
    assert table.table.shoe.decks == (6 if open_bank and preset == "casino" else 3)
    assert table.table.shoe.next_position == 1


def test_rule_2_under_the_list_the_first_to_arrive_holds_the_first_bank_only(vacant):
    table = vacant(seated=(9, 1), first_bank="list")
    table.offer_bank()
    with refused("not_your_turn"):
        table.take_bank(1, "900")
    with refused("amount_needed"):
        table.take_bank(9)
    table.take_bank(9, "123.45")
    assert acquired(table) == ("C9", "first_name", "123.45")
    assert table.seats()["C9"] == 0
    table.new_shoe()
    table.retire_shoe()
    assert table.waits_for() == ("bid", None)


def test_rule_2_the_list_goes_on_in_order_of_arrival_and_then_to_auction(vacant):
    table = vacant(seated=(9,), first_bank="list")
    table.sit(1)
    table.stand_by("C21", "50")
    table.sit(2, "50")
    table.offer_bank()
    table.decline_bank(9)
    table.decline_bank("C21", by_dealer=True)
    table.stand(2)
    assert [(skip.customer, skip.because) for skip in table.events(OfferPassedOver)] == [
        ("C9", "declined"),
        ("C1", "cannot_afford"),
        ("C21", "absent"),
        ("C2", "left"),
    ]
    assert table.waits_for() == ("bid", None)


def test_rule_2_an_empty_list_keeps_the_first_bank_for_the_first_to_arrive(vacant):
    table = vacant(seated=(), first_bank="list")
    table.offer_bank()
    table.sit(7, "50")
    table.offer_bank()
    assert table.waits_for() == ("take_bank", "C7")


def test_rule_3_a_tenure_lasts_until_the_shoe_is_dealt_out_whoever_wins(banque):
    table = banque()
    # 156 cards at six a coup: 12 are left after 24 coups, and the cut card lies before 10.
    for coup in range(25):
        assert table.table.bank.banker == "C20"
        table.stake(1, "10")
        table.play((SIDES_WIN, BANK_WINS, ALL_TIE)[coup % 3])
    assert table.last(TenureEnded).ended_by == "shoe_ended"
    assert table.last(ShoeRetired).cause == "dealt_out"
    assert table.waits_for() == ("bid", None)


def test_rule_3_a_banker_who_runs_out_may_refill_at_once_and_go_on(banque):
    table = banque(minimum_bank="100", maximum_bank="1000")
    run_out(table)
    assert table.waits_for() == ("take_bank", "C20")
    with refused("no_bank"):
        table.stake(1, "10")
    with refused("bank_below_minimum"):
        table.take_bank(0, "49.99")
    with refused("bank_above_maximum"):
        table.take_bank(0, "950.01")
    table.take_bank(0, "50")
    assert (table.bank(), table.table.tenures, table.coup) == ("100.00", 1, "T1-1-2")


def test_rule_3_a_bank_at_the_minimum_has_not_run_out_and_takes_no_addition(banque):
    table = banque(minimum_bank="50")
    run_out(table)
    assert table.waits_for() == ("bet", None)
    with refused("wrong_game"):
        table.add_to_bank(0, "10")


@pytest.mark.parametrize("can_refill", [True, False])
def test_rule_3_an_auction_follows_a_banker_who_does_not_refill(banque, can_refill):
    table = banque(minimum_bank="100", stack="1050" if can_refill else "1049.99")
    run_out(table)
    if can_refill:
        table.decline_bank(0)
    ended = table.last(TenureEnded)
    assert (ended.ended_by, ended.closing) == ("lost", 5000)
    assert table.last(ShoeRetired).cause == "auction"
    assert table.waits_for() == ("bid", None)


def test_rule_3_the_first_in_order_to_stake_the_same_succeeds_and_the_shoe_goes_on(banque):
    table = banque()
    table.stake(1, "100")
    table.play(SIDES_WIN)
    table.cash_out(10, "4100.01")
    table.pass_bank(0)
    assert (table.last(TenureEnded).ended_by, table.stack("C20")) == ("retired", "4900.00")
    table.decline_bank(1)
    with refused("not_your_turn"):
        table.take_bank(9)
    with refused("wrong_amount"):
        table.take_bank(2, "1000")
    table.take_bank(2)
    assert [skip.because for skip in table.events(OfferPassedOver)] == ["declined", "cannot_afford"]
    assert acquired(table) == ("C2", "succession", "900.00")
    assert (table.seats()["C2"], table.seats()["C20"], table.coup) == (0, 2, "T1-1-2")


def test_rule_3_an_auction_follows_when_nobody_succeeds(banque):
    table = banque()
    table.pass_bank(0)
    for seat in 1, 10, 2, 9:
        table.decline_bank(seat)
    assert (table.waits_for(), table.table.shoe) == (("bid", None), None)


def test_rule_3_the_banker_retires_only_while_no_stake_is_in_play(banque):
    table = banque()
    table.stake(1, "100")
    with refused("not_the_banker"):
        table.pass_bank(1)
    table.pass_bank(0)
    assert table.stack(1) == "5000.00"
    table.take_bank(1)
    table.stake(2, "100")
    table.close_bets()
    with refused("coup_in_play"):
        table.pass_bank(0)


def test_rule_5_accepting_stakes_above_the_bank_opens_it_past_any_maximum(banque):
    table = banque(maximum_bank="1000")
    table.stake(1, "900")
    table.stake(10, "600")
    table.close_bets()
    with refused("cover_undecided"):
        table.deal()
    with refused("not_your_turn"):
        table.cover(1)
    table.cover(0)
    assert (table.bank(), table.stack(0)) == ("1500.00", "3500.00")
    table.play(ALL_TIE)
    assert table.last().open_bank
    assert table.table.shoe.decks == 3


def test_rule_5_an_open_bank_accepts_every_stake_without_being_asked(banque):
    table = banque(open_bank=True)
    table.stand_by("C21", "500")
    table.stake(1, "2000")
    table.stake("C21", "500", "left")
    table.close_bets()
    assert table.waits_for() == ("deal", None)
    assert (table.bank(), table.stakes()) == ("2500.00", {1: "2000.00", "C21": "500.00"})


def test_rule_5_once_the_stack_is_spent_stakes_are_cut_as_usual(banque):
    table = banque(stack="1200")
    for asked in True, False:
        table.stake(1, "900")
        table.stake(10, "600")
        table.close_bets()
        if asked:
            table.cover(0)
        assert table.stakes() == {1: "900.00", 10: "300.00"}
        table.play(ALL_TIE)
    assert [top_up.amount for top_up in table.events(BankToppedUp)] == [20000]


def test_rule_5_a_banker_with_no_stack_is_not_asked(banque):
    table = banque(stack="1000")
    table.stake(1, "1500")
    table.close_bets()
    assert table.last(BankExceeded).choice == "stack_too_small"
    assert (table.stakes(), table.table.bank.open) == ({1: "1000.00"}, False)


def test_rule_5_the_dealer_opens_no_bank_for_a_banker_out_of_time(banque):
    table = banque()
    table.stake(1, "1500")
    table.close_bets()
    table.play_for(0)
    assert table.last(CoverDecided).by_dealer
    assert (table.stakes(), table.table.bank.open) == ({1: "1000.00"}, False)


def test_rule_5_the_bank_is_open_only_to_the_tenures_end(banque):
    table = banque(open_bank=True)
    table.pass_bank(0)
    table.take_bank(1)
    assert table.table.bank.open is False
