"""Guests, cash and chips. Every test ends with a clean verify."""

from contextlib import contextmanager
from datetime import date

import pytest

from croupier.application import Denied, Refusal
from croupier.application import commands as c
from croupier.application.proof.evidence.check import check_pack
from croupier.projections.cash.queries import by_category
from croupier.projections.query import Scope
from support.guests import (
    BANKER_WINS,
    PLAYER_WINS,
    WHY,
    at_cage,
    balances,
    corrected,
    drop,
    guest,
    identify,
    stand,
)

CHIPS = "chips:outstanding"


@pytest.fixture
def house(controlled):
    controlled.open_table(shoe="physical", burn=False)
    controlled.new_shoe()
    yield controlled
    assert controlled.casino.verify()["findings"] == []


@contextmanager
def refused(code):
    with pytest.raises(Refusal) as raised:
        yield
    assert raised.value.code == code


def cash_log(house, *columns, **filters):
    rows = house.casino.report("cash-log", **filters)
    return {row["customer"]: [row[column] for column in columns] for row in rows}


def categories(house):
    scope = Scope(house.context.follower.catch_up().position, date.min, date.max)
    rows = by_category(house.context.database, scope)
    return {(row["customer"], row["direction"], row["category"]): row["amount"] for row in rows}


def at_table(house):
    return [place["customer"] for place in house.casino.table("T1")["customers"]]


def test_a_guest_buys_in_wins_walks_away_and_is_paid_at_the_cage(house):
    name = guest(house, description="Green scarf")
    house.dealer.do(c.BringChips(table="T1", customer=name, amount="50"))
    house.bet(name, "player", "100")
    coup = house.deal(cards=PLAYER_WINS)
    with refused("guest_has_no_account"):
        house.dealer.do(c.BuyIn(table="T1", customer=name, amount="1"))
    stand(house, name)
    assert balances(house).items() >= {CHIPS: "600.00", "drop:T1": "-500.00"}.items()
    at_cage(house, c.RedeemChips, name, "600")
    assert at_cage(house, c.RedeemChips, None, "20")["customer"] == "G2"
    assert cash_log(house, "cash_in", "cash_out", "missing") == {
        "G1": ["500.00", "600.00", "guest not identified"],
        "G2": ["0.00", "20.00", "guest not identified"],
    }
    assert [one["coup"] for one in house.casino.coups(customer="g1")] == [coup]
    assert "500.00 in cash" in str(house.casino.replay(coup)["steps"])


def test_a_description_is_never_in_the_log_and_can_be_erased(house):
    name = guest(house, description="Green scarf")
    assert house.supervisor.guest(name)["description"] == "Green scarf"
    assert not house.sql("SELECT 1 FROM events WHERE position('scarf' IN state) > 0")
    with pytest.raises(Denied):
        house.auditor.guest(name)
    house.compliance.do(c.EraseDescription(guest=name))
    assert house.supervisor.guest(name)["description"] is None
    assert not house.sql("SELECT 1 FROM texts WHERE subject = 'G1'")


def test_a_guest_keeps_their_id_from_table_to_table_but_is_at_one_at_a_time(house):
    name = guest(house)
    house.open_table("T2")
    with refused("still_at_table"):
        house.dealer.do(c.Sit(table="T2", customer=name))
    with refused("unknown_guest"):
        house.dealer.do(c.Sit(table="T2", customer="G9"))
    stand(house, name)
    house.dealer.do(c.Sit(table="T2", customer=name))
    assert house.casino.guest(name)["table"] == "T2"


def test_a_stack_goes_to_the_account_only_if_some_of_it_came_from_there(house):
    in_cash, mixed = house.customer(None), house.seat(stack="100")
    house.dealer.do(c.Sit(table="T1", customer=in_cash))
    drop(house, in_cash, "300")
    drop(house, mixed, "40")
    guest(house, "7")
    house.bet(in_cash, "player", "100")
    house.deal(cards=BANKER_WINS)
    house.supervisor.do(c.CloseTable(table="T1"))
    assert balances(house)[CHIPS] == "207.00"
    assert [house.casino.account(one)["balance"] for one in (in_cash, mixed)] == [
        "0.00",
        "10040.00",
    ]


def test_only_staff_record_cash(house):
    customer = house.seat()
    with pytest.raises(Denied):
        house.as_customer(customer).do(c.DropCash(table="T1", customer=customer, amount="1"))


def test_a_hold_is_not_got_round_with_chips(house):
    customer, name = house.seat(), guest(house)
    identify(house, name, customer)
    house.compliance.do(c.PlaceHold(customer=customer, **WHY))
    for act in (
        lambda: house.dealer.do(c.TakeChips(table="T1", customer=customer)),
        lambda: at_cage(house, c.SellChips, customer, "5", "account"),
        lambda: at_cage(house, c.RedeemChips, customer, "5"),
        lambda: at_cage(house, c.RedeemChips, name, "5"),
    ):
        with refused("account_on_hold"):
            act()
    at_cage(house, c.RedeemChips, customer, "5", "account")
    assert house.casino.account(customer)["balance"] == "9005.00"


def test_a_customer_in_debt_neither_buys_chips_nor_is_paid_for_them(house):
    customer = house.customer(None)
    house.dealer.do(c.Sit(table="T1", customer=customer))
    corrected(house, c.RequestAdjustment, customer=customer, amount="-10")
    with refused("debt_outstanding"):
        drop(house, customer, "50")
    with refused("debt_outstanding"):
        at_cage(house, c.RedeemChips, customer, "50")


def test_an_identified_guests_cash_counts_for_the_customer_until_that_is_undone(house):
    customer, name = house.customer(None), guest(house, "6000")
    at_cage(house, c.SellChips, customer, "5000")
    identify(house, name, customer)
    with refused("guest_identified"):
        identify(house, name, house.customer(None))
    assert cash_log(house, "cash_in", "flagged", "guests", customer=customer) == {
        customer: ["11000.00", True, name]
    }
    assert categories(house) == {
        (customer, "in", "cash_drop"): 600000,
        (customer, "in", "chip_sale"): 500000,
    }
    house.supervisor.do(c.UndoIdentification(guest=name, **WHY))
    assert cash_log(house, "cash_in") == {customer: ["5000.00"], name: ["6000.00"]}


@pytest.mark.parametrize("excluded_first", [True, False])
def test_an_excluded_person_does_not_play_on_as_a_guest(house, excluded_first):
    customer, name = house.customer(None), guest(house)
    house.bet(name, "player", "100")
    steps = [
        lambda: house.compliance.do(c.Exclude(customer=customer, **WHY)),
        lambda: identify(house, name, customer),
    ]
    for step in steps if excluded_first else reversed(steps):
        step()
    assert (at_table(house), balances(house)[CHIPS]) == ([], "500.00")
    with refused("guest_identified"):
        house.dealer.do(c.Sit(table="T1", customer=name))
    with refused("customer_excluded"):
        at_cage(house, c.SellChips, name, "5")
    with refused("compliance_decides"):
        house.supervisor.do(c.UndoIdentification(guest=name, **WHY))
    at_cage(house, c.RedeemChips, name, "500")


@pytest.mark.parametrize("has_left", [False, True])
def test_a_miskeyed_cash_buy_in_is_reversed_once(house, has_left):
    name = guest(house, "500")
    wrong = drop(house, name, "5000")
    if has_left:
        stand(house, name)
    reversal = corrected(house, c.RequestReversal, transfer=wrong)
    holder = CHIPS if has_left else "stack:T1:G1"
    assert balances(house).items() >= {holder: "500.00", "drop:T1": "-500.00"}.items()
    assert cash_log(house, "cash_in", "reversed_in") == {name: ["5500.00", "5000.00"]}
    assert categories(house) == {(name, "in", "cash_drop"): 50000}
    with refused("already_reversed"):
        corrected(house, c.RequestReversal, transfer=wrong)
    with refused("cannot_undo"):
        corrected(house, c.RequestUndo, correction=reversal["correction"])


def test_a_reversal_takes_a_buy_in_from_where_the_approver_was_shown(house):
    name, customer = guest(house, None), house.seat()
    asked = house.supervisor.do(c.RequestReversal(transfer=drop(house, name, "50"), **WHY))
    stand(house, name)
    with refused("preview_outdated"):
        house.agreed(asked)
    house.supervisor.do(c.Reject(correction=asked["correction"], **WHY))
    wrong = drop(house, customer, "70")
    stand(house, customer)
    with refused("not_at_table"):
        corrected(house, c.RequestReversal, transfer=wrong)


@pytest.mark.slow
@pytest.mark.parametrize("command", [c.RedeemChips, c.SellChips])
@pytest.mark.parametrize(("who", "tender"), [(None, "cash"), ("C1", "cash"), ("C1", "account")])
def test_an_exchange_at_the_cage_is_reversed_and_that_undone(house, command, who, tender):
    house.customer()
    before = balances(house)
    wrong = at_cage(house, command, who, "80", tender, reference="R-1")["transfer"]
    keyed = balances(house), categories(house)
    with refused("duplicate_reference"):
        at_cage(house, command, who, "80", tender, reference="R-1")
    reversal = corrected(house, c.RequestReversal, transfer=wrong)
    assert (balances(house), categories(house)) == (before, {})
    corrected(house, c.RequestUndo, correction=reversal["correction"])
    assert (balances(house), categories(house)) == keyed


def test_a_correction_pays_or_collects_from_each_guest_in_chips(house):
    winner, loser = guest(house), guest(house)
    house.bet(winner, "player", "100")
    house.bet(loser, "banker", "40")
    coup = house.deal(cards="9s 5h Kd 3c")
    house.dealer.do(c.Sit(table="T1", customer=house.customer()))
    dispute = house.supervisor.do(c.OpenDispute(coup=coup, customer=loser, note="Misread"))
    again = corrected(
        house, c.RequestResettlement, coup=coup, position=1, card="Ks", dispute=dispute["dispute"]
    )
    gains = {one["party"]: (one["amount"], one["becomes_debt"]) for one in again["changes"]}
    assert (gains[winner], gains[loser]) == (("-200.00", "0.00"), ("78.00", "0.00"))
    assert balances(house)[CHIPS] == "-122.00"
    statement = house.casino.dispute_statement(dispute["dispute"], for_customer=True)
    assert (statement["money"]["difference"], statement["corrected"]) == ("78.00", "78.00")
    corrected(house, c.RequestUndo, correction=again["correction"])
    assert CHIPS not in balances(house)
    house.supervisor.do(c.RetireShoe(table="T1", **WHY))
    corrected(house, c.RequestUnwinding, shoe="T1-1")
    assert balances(house)[CHIPS] == "-60.00"
    assert check_pack(house.auditor.evidence(coup), house.casino.public_key())["ok"]


def test_a_guest_banks_chemin_de_fer_and_the_coup_can_be_voided(house):
    house.open_table("T2", "chemin_de_fer")
    seated = {guest(house, "2000", "T2"), guest(house, "2000", "T2")}
    house.new_shoe("T2")
    banker = house.dealer.do(c.OfferBank(table="T2"))["turn"]["customer"]
    [punter] = seated - {banker}
    coup = play_banked(house, "T2", banker, punter)
    house.supervisor.do(c.CloseTable(table="T2"))
    corrected(house, c.RequestVoid, coup=coup)
    assert balances(house)[CHIPS] == "4000.00"
    assert banker in [row["banker"] for row in house.casino.report("rotation", banker=banker)]
    assert check_pack(house.auditor.evidence(coup), house.casino.public_key())["ok"]


def play_banked(house, table, banker, punter):
    house.dealer.do(c.TakeBank(table=table, customer=banker, amount="200"))
    coup = house.coup(table)
    house.bet(punter, "punter", "100", table)
    reply = house.dealer.do(c.Deal(coup=coup))
    while "ended" not in reply:
        reply = house.dealer.do(c.PlayForAbsent(coup=coup, customer=reply["turn"]["customer"]))
    return coup


def test_a_large_cash_buy_in_with_little_play_is_an_alert(house):
    name = guest(house, "9000")
    stand(house, name)
    at_cage(house, c.RedeemChips, name, "9000")
    alerts = [(row["kind"], row["customer"]) for row in house.casino.report("alerts")]
    assert ("little_play", name) in alerts


def test_a_cash_buy_in_is_reversed_at_a_table_that_tracks_no_bets(house):
    house.open_table("T2", shoe="physical", tracks_bets=False)
    name = guest(house, None, "T2")
    corrected(house, c.RequestReversal, transfer=drop(house, name, "900", "T2"))
    assert balances(house).keys().isdisjoint({CHIPS, "drop:T2"})
